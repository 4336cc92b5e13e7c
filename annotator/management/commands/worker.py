import argparse
import os
from typing import Any

from django.core.management.base import CommandParser

from annotator.errors import GoldsiftError
from annotator.jobs.leases import is_local, living_workers
from annotator.management.base import GoldsiftCommand

NICENESS = 5


class Command(GoldsiftCommand):
    help = "Run one more Celery worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="only test that a worker runs on this machine")
        # `serve` passes these. The demo loads here to keep the web process small.
        parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
        parser.add_argument("--demo", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, check: bool, child: bool, demo: bool, **_: Any) -> None:
        if check:
            if not any(is_local(worker.name) for worker in living_workers()):
                raise GoldsiftError("No worker is running on this machine.")
            return
        from annotator.jobs.worker import stop_with_parent, work

        if child:
            stop_with_parent()
        if demo:
            from annotator.services.demo import load_demo

            load_demo()
        if hasattr(os, "nice"):
            os.nice(NICENESS)  # Annotators come first.
        work()
