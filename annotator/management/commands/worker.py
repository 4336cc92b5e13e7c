from typing import Any

from annotator.jobs.worker import work
from annotator.management.base import GoldsiftCommand


class Command(GoldsiftCommand):
    help = "Run one more Celery worker."

    def handle(self, **_: Any) -> None:
        work()
