"""Scores and errors as they are stored and sent."""

from collections.abc import Iterator, Sequence
from typing import Any

from ml.detectors.base import Example, Prediction
from ml.detectors.evaluation import Result
from ml.detectors.scoring import Counts, count

MOST_ERRORS = 500
MISSED, EXTRA = "missed", "extra"


def score_as_json(examples: Sequence[Example], result: Result, typed: bool) -> dict[str, Any]:
    """Spans match by their tokens. With `typed`, `typed_f` also asks for the right tag."""
    counts = result.counts
    score: dict[str, Any] = {
        "precision": counts.precision,
        "recall": counts.recall,
        "f": counts.f,
        "interval": list(result.interval),
        "correct": counts.true,
        "predicted": counts.predicted,
        "gold": counts.gold,
    }
    if typed:
        pairs = zip(examples, result.predictions, strict=True)
        score["typed_f"] = sum((count(example, guess, typed=True) for example, guess in pairs), Counts()).f
    return score


def describe_score(score: dict[str, Any]) -> str:
    return f"precision {score['precision']:.1%}, recall {score['recall']:.1%}, F {score['f']:.1%}"


def errors_as_json(ids: Sequence[int], examples: Sequence[Example], result: Result) -> list[dict[str, Any]]:
    errors = [
        {"sentence": pk, "tokens": tokens, "kind": kind}
        for pk, example, prediction in zip(ids, examples, result.predictions, strict=True)
        for tokens, kind in sorted(_errors(example, prediction))
    ]
    return errors[:MOST_ERRORS]


def _errors(example: Example, prediction: Prediction) -> Iterator[tuple[tuple[int, ...], str]]:
    gold, found = ({span.tokens for span in spans} for spans in (example.spans, prediction.spans))
    yield from ((tokens, MISSED) for tokens in gold - found)
    yield from ((tokens, EXTRA) for tokens in found - gold if example.complete or tokens in example.negatives)
