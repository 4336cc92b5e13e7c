from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.layers.base import TWEETS
from annotator.management.base import CorpusCommand
from annotator.services.corpora import ensure_corpus
from annotator.services.importing import FORMATS, LEXICON, ImportOptions, request_import


class ImportCommand(CorpusCommand):
    kind: str

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a file, folder or archive")
        parser.add_argument("--format", choices=FORMATS[self.kind], help="by default, told from the content")
        parser.add_argument("--encoding", default="utf-8")
        if self.kind != LEXICON:
            parser.add_argument("--ignore-labels", action="store_true", help="do not turn labels into decisions")
        if self.kind == TWEETS:
            parser.add_argument("--text-column", help="the header of a table's column of tweets")

    def handle(self, *, corpus: str, paths: list[Path], **given: Any) -> None:
        options = ImportOptions(
            self.kind, given["format"], given["encoding"], given.get("text_column"), given.get("ignore_labels", False)
        )
        job = request_import(corpus=ensure_corpus(corpus), paths=paths, options=options, here=True)
        self.stdout.write(self.finish(job).message)
