from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.errors import GoldsiftError
from annotator.formats.writers import WRITERS
from annotator.formats.writing import WriteOptions
from annotator.management.base import GoldsiftCommand
from annotator.releases.applying import StandOff
from annotator.releases.splits import SPLITS
from annotator.services.exporting import export_records
from annotator.wording import counted


class Command(GoldsiftCommand):
    help = "Lay a stand-off release on your own copy of its text."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("standoff", type=Path, help="the stand-off zip, or the folder that it unpacks to")
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="your copy: a file, folder or archive")
        parser.add_argument("--format", choices=["jsonl", *WRITERS], default="jsonl", help="of the result")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default, standard output")
        parser.add_argument("--split", choices=SPLITS, help="by default, all")
        parser.add_argument("--partial", action="store_true", help="leave out the sentences that do not match")
        parser.add_argument("--input-format", help="of your copy; by default, told from the content")
        parser.add_argument("--encoding", default="utf-8")
        parser.add_argument("--text-column", help="the header of a table's column of tweets")

    def handle(self, *, standoff: Path, paths: list[Path], output: Path | None, **given: Any) -> None:
        release = StandOff(standoff, given["split"])
        reading = {"format": given["input_format"], "encoding": given["encoding"], "text_column": given["text_column"]}
        with release.laid_on(paths, **reading) as (fit, records):
            if fit.faults() and not fit.matched:
                raise GoldsiftError(f"{fit.faults()}\nNothing matches. The release's README.md lists its sources.")
            if fit.faults() and not given["partial"]:
                raise GoldsiftError(f"{fit.faults()}\nNothing was written. --partial writes the rest.")
            export = export_records(records, given["format"], WriteOptions(release.settings))
            self.emit(export.chunks(), output)
        spare = f" Ignored {counted(fit.spare, 'sentence')} that the release does not have." if fit.spare else ""
        for note in (fit.faults(), f"Matched {counted(fit.matched, 'sentence')}.{spare}", export.omitted()):
            self.note(note)
