from typing import Any

from django.core.management.base import CommandParser

from annotator.errors import GoldsiftError
from annotator.layers.options import OPTIONS, change_options, current_values
from annotator.management.base import CorpusCommand
from annotator.services.corpora import configure, ensure_corpus


class Command(CorpusCommand):
    help = "Change a corpus's settings and print them."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("changes", nargs="*", metavar="KEY=VALUE", help=f"the keys are: {', '.join(OPTIONS)}")

    def handle(self, *, corpus: str, changes: list[str], **_: Any) -> None:
        if bare := [change for change in changes if "=" not in change]:
            raise GoldsiftError(f"Write {bare[0]!r} as KEY=VALUE, such as votes=2.")
        values = dict(change.split("=", 1) for change in changes)
        change_options({}, values)  # A mistake creates no corpus.
        target = ensure_corpus(corpus)
        if job := configure(corpus=target, changes=values, here=True):
            self.finish(job)
        for key, value in current_values(target.settings).items():
            text = ",".join(value) if isinstance(value, list) else value
            self.stdout.write(f"{key}={text if isinstance(text, str) else str(text).lower()}")
