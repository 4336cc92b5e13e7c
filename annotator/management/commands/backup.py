import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.backup.writing import back_up, contents, write_backup
from annotator.management.base import GoldsiftCommand


class Command(GoldsiftCommand):
    help = "Save everything to one file, even while people are working."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a zip; - for standard output")

    def handle(self, *, file: Path, **_: Any) -> None:
        manifest = write_backup(sys.stdout.buffer) if str(file) == "-" else back_up(file)
        self.note(f"Backed up {contents(manifest)} to {file}.")
