from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import CorpusCommand
from annotator.releases.freezing import request_release
from annotator.releases.shelf import find_release
from annotator.services.corpora import find_corpus


class Command(CorpusCommand):
    help = "Freeze a version of a corpus, and print the paths of its full and stand-off zips."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", help="such as v1.0")

    def handle(self, *, corpus: str, name: str, **given: Any) -> None:
        source = find_corpus(corpus)
        self.note(self.finish(request_release(corpus=source, name=name, here=True)).message)
        release = find_release(source, name)
        self.stdout.write(f"{release.path}\n{release.standoff_path}")
