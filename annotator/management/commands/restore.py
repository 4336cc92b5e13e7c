from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from annotator.backup.restoring import restore
from annotator.backup.writing import contents
from annotator.errors import GoldsiftError
from annotator.management.base import GoldsiftCommand
from annotator.site.database import home_locked


class Command(GoldsiftCommand):
    help = "Rebuild everything from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--force", action="store_true", help="replace the corpora and people that are here")

    def execute(self, *args: Any, **options: Any) -> None:
        """The database is not prepared first, since it may be one that this version cannot open."""
        try:
            BaseCommand.execute(self, *args, **options)
        except (GoldsiftError, OSError) as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(f"The database failed: {error}. Nothing was changed.") from error

    def handle(self, *, file: Path, force: bool, **_: Any) -> None:
        with home_locked():
            manifest = restore(file, force=force)
        self.note(f"Restored {contents(manifest)}, as of {manifest['created']}.")
