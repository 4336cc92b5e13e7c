"""Exact-match precision, recall and F, with bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ml.detectors.base import Example, Prediction

if TYPE_CHECKING:
    import numpy as np

ROUNDS = 2000


@dataclass(frozen=True, slots=True)
class Counts:
    """Adds up with `sum(counts, Counts())`. Scores run from 0 to 1, and are 0 where nothing was counted."""

    true: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.true + other.true, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return self.true / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.true / max(self.gold, 1)

    @property
    def f(self) -> float:
        return 2 * self.true / max(self.predicted + self.gold, 1)


def is_decided(example: Example) -> bool:
    """Whether the example can judge a detector. The rule table's word never does."""
    return bool(example.complete or example.spans or example.negatives)


def count(example: Example, prediction: Prediction, typed: bool = False) -> Counts:
    """In an incomplete example, a predicted span that nobody decided is neither right nor wrong."""
    decided = example.negatives.union(span.tokens for span in example.spans)
    judged = [span for span in prediction.spans if example.complete or span.tokens in decided]
    gold, predicted = ({(span.tokens, typed and span.tag) for span in spans} for spans in (example.spans, judged))
    return Counts(len(gold & predicted), len(predicted), len(gold))


def interval(groups: Sequence[Counts], seed: int = 0) -> tuple[float, float]:
    """The 95% bootstrap interval of F, resampling whole groups such as documents."""
    return _middle(_resampled_f(groups, seed))


def gain_interval(new: Sequence[Counts], old: Sequence[Counts], seed: int = 0) -> tuple[float, float]:
    """The 95% paired bootstrap interval of F(new) - F(old), both counted on the same groups."""
    return _middle(_resampled_f(new, seed) - _resampled_f(old, seed))


def _resampled_f(groups: Sequence[Counts], seed: int) -> "np.ndarray":
    import numpy as np

    table = np.array([(2 * group.true, group.predicted + group.gold) for group in groups] or [(0, 0)]).T
    random, size = np.random.default_rng(seed), table.shape[1]
    sums = np.array([table.take(random.integers(size, size=size), axis=1).sum(axis=1) for _ in range(ROUNDS)])
    return sums[:, 0] / np.maximum(sums[:, 1], 1)


def _middle(values: "np.ndarray") -> tuple[float, float]:
    ordered = sorted(values.tolist())
    return ordered[ROUNDS // 40], ordered[-1 - ROUNDS // 40]
