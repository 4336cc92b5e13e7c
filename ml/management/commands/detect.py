from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import CorpusCommand
from annotator.services.corpora import find_corpus
from ml.detecting import OUTPUT_FORMATS, detect
from ml.management.base import add_input_options, inputs_from


class Command(CorpusCommand):
    help = "Label new text with a corpus's live detectors."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="path", help="a treebank, tweets or plain text")
        parser.add_argument("--format", choices=OUTPUT_FORMATS, default="jsonl", help="of the output")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default, standard output")
        add_input_options(parser)

    def handle(self, *, corpus: str, paths: list[Path], output: Path | None, **given: Any) -> None:
        export = detect(find_corpus(corpus), inputs_from(paths, given).read(), given["format"])
        self.emit(export.chunks(), output)
        self.note(export.omitted())
