import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.errors import GoldsiftError
from annotator.layers.catalogue import LAYERS
from annotator.management.base import CorpusCommand
from annotator.models import Corpus
from annotator.services.corpora import find_corpus
from ml.detectors.catalogue import DEFAULT
from ml.training.requests import choose_layers

_RANGES = {
    "seeds": (1, 1000),
    "error_rate": (0, 0.5),
    "decisions": (1, 10**9),
    "batch": (1, 10**9),
    "target": (0.01, 1),
    "folds": (2, 100),
}


class Command(CorpusCommand):
    help = "Replay a corpus's labels, and compare the paper's queue, random order and adaptive routing."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--layer", choices=LAYERS, help="by default, every layer that has labels")
        add("--seeds", type=int, default=3, metavar="N", help="runs to average; 3 by default")
        add("--error-rate", type=float, default=0, metavar="SHARE", help="how often the annotator errs, such as 0.05")
        add("--decisions", type=int, metavar="N", help="stop here; by default, at the length of the paper's queue")
        add("--batch", type=int, metavar="N", help="answers between two updates; by default, it varies and grows")
        add("--target", type=float, metavar="F", help="by default the paper's queue's own F, and 0.95 for tweets")
        add("--folds", type=int, metavar="N", help="tweets: start with a detector trained on the other folds")
        add("--untyped", action="store_true", help="entities: ignore their types")
        add("--chart", type=Path, metavar="FILE", help="write the chart, as SVG")
        add("--json", action="store_true")

    def handle(self, *, corpus: str, layer: str | None, chart: Path | None, **given: Any) -> None:
        for key, (low, high) in _RANGES.items():
            if given[key] is not None and not low <= given[key] <= high:
                raise GoldsiftError(f"--{key.replace('_', '-')} must be from {low} to {high:,}, not {given[key]}.")
        if chart and not chart.parent.is_dir():
            raise GoldsiftError(f"There is no folder {chart.parent} for the chart.")
        self._simulate(find_corpus(corpus), layer, chart, given)

    def _simulate(self, corpus: Corpus, layer: str | None, chart: Path | None, given: dict[str, Any]) -> None:
        from tqdm import tqdm

        from ml.routing import comparing
        from ml.training.material import CannotLearn, Material

        materials, skipped = [], []
        for name in choose_layers(corpus, layer, DEFAULT):
            try:
                materials.append(Material.read(corpus, name))
            except CannotLearn as reason:
                skipped.append(f"{name}: {reason}")
        if not materials:
            raise GoldsiftError("\n".join(["A simulation replays labels, so import a file with its labels.", *skipped]))
        if chart and len(materials) > 1:
            raise GoldsiftError("A chart shows one layer. Choose it with --layer.")
        self.note("\n".join(skipped))
        plan = comparing.Plan._make(given[key] for key in comparing.Plan._fields)
        with tqdm(total=len(materials) * len(comparing.TITLES) * plan.seeds, disable=None, leave=False) as bar:
            results = [comparing.compare(material, plan, bar.update) for material in materials]
        if given["json"]:
            self.stdout.write(json.dumps({"corpus": corpus.name, "layers": results}, indent=2))
        else:
            self.stdout.write("\n\n".join("\n".join(comparing.table(result)) for result in results))
        if chart:
            self.emit([comparing.chart(results[0]).svg(standalone=True).encode()], chart)
