"""Scoring a detector on a test set or by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import process_time

from annotator.errors import GoldsiftError
from ml.detectors.base import Context, Detector, Example, Prediction
from ml.detectors.folds import groups, split
from ml.detectors.scoring import Counts, count, interval, is_decided


@dataclass(frozen=True)
class Result:
    counts: Counts
    interval: tuple[float, float]  # of F, 95%
    predictions: list[Prediction]  # one an example; empty where the example decides nothing
    by_group: list[Counts]  # for `scoring.gain_interval` between two results on the same examples
    seconds: float = 0.0  # the CPU time of all predictions


def score(
    examples: Sequence[Example], predictions: Sequence[Prediction], typed: bool = False, seconds: float = 0.0
) -> Result:
    judged = [pair for pair in zip(examples, predictions, strict=True) if is_decided(pair[0])]
    counts = [count(example, prediction, typed) for example, prediction in judged]
    by_group = [sum((counts[index] for index in group), Counts()) for group in groups([pair[0] for pair in judged])]
    return Result(sum(counts, Counts()), interval(by_group), list(predictions), by_group, seconds)


def score_on(detector: Detector, examples: Sequence[Example], typed: bool = False) -> Result:
    predictions = [Prediction([]) for _ in examples]
    seconds = _predict_into(predictions, detector, examples, range(len(examples)))
    return score(examples, predictions, typed, seconds)


def cross_validate(
    detector_class: type[Detector],
    examples: Sequence[Example],
    context: Context,
    folds: int = 5,
    typed: bool = False,
    seed: int = 0,
    on_fold: Callable[[int], object] | None = None,
) -> Result:
    """Predicts each example with a detector that saw none of its fold. `on_fold` hears how many folds are done."""
    if not any(map(is_decided, examples)):
        raise GoldsiftError("There are no human or imported decisions to score against. Annotate or import some first.")
    predictions = [Prediction([]) for _ in examples]
    seconds = 0.0
    for done, fold in enumerate(split(examples, folds, seed), 1):
        held_out = set(fold)
        training = [example for index, example in enumerate(examples) if index not in held_out]
        seconds += _predict_into(predictions, detector_class.train(training, context), examples, fold)
        if on_fold:
            on_fold(done)
    return score(examples, predictions, typed, seconds)


def _predict_into(
    predictions: list[Prediction], detector: Detector, examples: Sequence[Example], indices: Sequence[int]
) -> float:
    decided = [index for index in indices if is_decided(examples[index])]
    start = process_time()
    for index, prediction in zip(decided, detector.predict([examples[i].sentence for i in decided]), strict=True):
        predictions[index] = prediction
    return process_time() - start
