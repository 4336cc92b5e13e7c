from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.formats.writing import EDITIONS, WriteOptions
from annotator.management.base import CorpusCommand
from annotator.services.corpora import find_corpus
from annotator.services.exporting import FILE_TYPES, export_corpus
from annotator.services.triage import request_triage


class Command(CorpusCommand):
    help = "Write a corpus's decisions."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--format", choices=FILE_TYPES, default="jsonl")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default, standard output")
        parser.add_argument("--edition", choices=EDITIONS, default=WriteOptions.edition, help="of PARSEME, for cupt")
        parser.add_argument("--word-classes", action="store_true", help="add IV, correct-OOV and ill-OOV to tweets")
        parser.add_argument("--without-model", action="store_true", help="leave out a model's decisions")
        parser.add_argument("--annotator", metavar="NAME", help="only this person's, for labels")

    def handle(self, *, corpus: str, output: Path | None, **given: Any) -> None:
        source = find_corpus(corpus)
        if source.triaged_revision < source.revision:
            self.finish(request_triage(source, here=True))
            source.refresh_from_db()
        export = export_corpus(
            source,
            given["format"],
            edition=given["edition"],
            word_classes=given["word_classes"],
            with_model=not given["without_model"],
            annotator=given["annotator"],
        )
        self.emit(export.chunks(), output)
        self.note(export.omitted())
