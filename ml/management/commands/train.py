from typing import Any

from django.core.management.base import CommandParser

from annotator.layers.catalogue import LAYERS
from annotator.management.base import CorpusCommand
from annotator.services.corpora import find_corpus
from ml.detectors.catalogue import DEFAULT
from ml.training.requests import choose_layers, request_routing, request_training
from ml.training.suggesting import is_adaptive


class Command(CorpusCommand):
    help = "Train detectors from a corpus's decisions, and update its queue."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--layer", choices=LAYERS, help="by default, every layer that the corpus has")
        parser.add_argument("--detector", default=DEFAULT, metavar="NAME")
        parser.add_argument("--force", action="store_true", help="go live even if clearly worse than the live version")

    def handle(self, *, corpus: str, layer: str | None, detector: str, force: bool, **_: Any) -> None:
        source = find_corpus(corpus)
        for name in choose_layers(source, layer, detector):
            job = request_training(source, name, detector, force, here=True)
            self.stdout.write(f"{name}: {self.finish(job).message}")
            if is_adaptive(source):
                self.stdout.write(f"{name}: {self.finish(request_routing(source, name, here=True)).message}")
