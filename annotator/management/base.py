"""What Goldsift's commands share: a ready database, short errors, and jobs with a progress bar."""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from annotator.errors import GoldsiftError
from annotator.jobs.runner import finish
from annotator.models import Job
from annotator.site.database import prepare_database

_DJANGO_OPTIONS = {
    "--version",
    "--verbosity",
    "--settings",
    "--pythonpath",
    "--traceback",
    "--no-color",
    "--force-color",
}


class GoldsiftCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = _DJANGO_OPTIONS

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            prepare_database()
            super().execute(*args, **options)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (GoldsiftError, OSError) as error:
            raise CommandError(error) from error
        except OperationalError as error:
            raise CommandError(f"The database failed: {error}") from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None

    def finish(self, job: Job) -> Job:
        """See a job through, with a progress bar on a terminal."""
        from tqdm import tqdm

        with tqdm(total=1, disable=None, leave=False, bar_format="{percentage:3.0f}% |{bar:30}| {desc}") as bar:

            def show(fraction: float, message: str) -> None:
                bar.set_description_str(message, refresh=False)
                bar.update(fraction - bar.n)

            finish(job, None if bar.disable else show)
        if job.state == Job.FAILED:
            raise GoldsiftError(job.message)
        return job

    def emit(self, chunks: Iterable[bytes], path: Path | None) -> None:
        """Write to standard output, or to a file that is only replaced once all is written."""
        if path is None or str(path) == "-":
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():
            with path.open("wb") as device:
                device.writelines(chunks)
        else:
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".goldsift-") as folder:
                with (draft := Path(folder) / path.name).open("wb") as file:
                    file.writelines(chunks)
                draft.replace(path)

    def note(self, message: str) -> None:
        """Tell the user something that is not the command's result."""
        if message:
            self.stderr.write(message, style_func=str)


class CorpusCommand(GoldsiftCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus")
