import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.errors import GoldsiftError
from annotator.layers.catalogue import LAYERS
from annotator.management.base import CorpusCommand
from annotator.services.corpora import find_corpus
from annotator.wording import counted
from ml.detectors.catalogue import DEFAULT
from ml.management.base import add_input_options, inputs_from
from ml.training.requests import FOLDS, choose_layers, request_evaluation


class Command(CorpusCommand):
    help = "Score detectors on a corpus's human and imported decisions."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--layer", choices=LAYERS, help="by default, every layer that has labels")
        parser.add_argument("--detector", default=DEFAULT, metavar="NAME", help="a detector's name, or all")
        method = parser.add_mutually_exclusive_group()
        method.add_argument("--folds", type=int, metavar="N", help=f"cross-validate, by default in {FOLDS} folds")
        method.add_argument("--test", type=Path, metavar="FILE", help="train on the corpus and score on this file")
        parser.add_argument("--json", action="store_true")
        add_input_options(parser)

    def handle(self, *, corpus: str, layer: str | None, detector: str, test: Path | None, **given: Any) -> None:
        source, results, skipped = find_corpus(corpus), [], []
        inputs = asdict(inputs_from([test], given)) if test else None
        folds = FOLDS if given["folds"] is None else given["folds"]
        for name in choose_layers(source, layer, detector, or_all=True):
            job = self.finish(request_evaluation(source, name, detector, folds, inputs, here=True))
            if job.result:
                results.append(job.result)
            else:
                skipped.append(f"{name}: {job.message}")
        if not results:
            raise GoldsiftError("\n".join(skipped))
        self.note("\n".join(skipped))
        if given["json"]:
            self.stdout.write(json.dumps({"corpus": source.name, "layers": results}, indent=2))
        else:
            self.stdout.write("\n\n".join("\n".join(_table(result)) for result in results))


def _table(result: dict[str, Any]) -> Iterator[str]:
    method = f"{result['folds']} folds" if "folds" in result else "test file"
    yield f"{result['layer']}: {method}, {counted(result['sentences'], 'sentence')}"
    typed = any("typed_f" in system for system in result["systems"])
    yield "detector    precision  recall      F  95% interval" + "  F with tags" * typed
    for system in result["systems"]:
        if "problem" in system:
            yield f"{system['detector']:<12}{system['problem']}"
            continue
        p, r, f, low, high = (
            100 * x for x in (system["precision"], system["recall"], system["f"], *system["interval"])
        )
        row = f"{system['detector']:<12}{p:9.1f}{r:8.1f}{f:7.1f}{f'{low:.1f}-{high:.1f}':>14}"
        yield row + (f"{100 * system['typed_f']:13.1f}" if typed else "")
    if repeats := result.get("also_in_corpus"):
        yield f"The corpus also holds {repeats:,} of the test sentences, which may flatter these scores."
