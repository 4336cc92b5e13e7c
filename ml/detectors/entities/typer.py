"""Gives a type to spans that are already found, so that types add next to nothing to the time of training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import softmax

from annotator.layers.entities import UNTYPED
from annotator.layers.settings import Settings
from ml.detectors.base import Example
from ml.detectors.entities.clues import describe, frequent, matrix, plain
from ml.detectors.entities.lattice import Place, place_of


@dataclass
class Typer:
    """Logistic regression on a span's words and its neighbours."""

    types: list[str]
    features: dict[str, int]
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def train(cls, tweets: Sequence[Example], settings: Settings) -> Self:
        unwanted = {UNTYPED, *settings.former_entity_types}.difference(settings.entity_types)
        typed = [(tweet.sentence.tokens, span) for tweet in tweets for span in tweet.spans if span.tag not in unwanted]
        types = sorted({span.tag for _, span in typed}) or [UNTYPED]
        if len(types) == 1:
            return cls(types, {}, np.zeros((0, 1)), np.zeros(1))

        from sklearn.linear_model import LogisticRegression

        rows = [_features(tokens, place_of(span)) for tokens, span in typed]
        features = frequent(rows, [1] * len(rows), 1)
        model = LogisticRegression(C=0.3, solver="newton-cg", tol=1e-3)
        model.fit(matrix(rows, features), [types.index(span.tag) for _, span in typed])
        first = (len(types) - len(model.intercept_), 0)  # of two types, scikit-learn scores only the second
        return cls(types, features, np.pad(model.coef_.T, ((0, 0), first)), np.pad(model.intercept_, first))

    def probabilities(self, spans: Sequence[tuple[Sequence[str], Place]]) -> np.ndarray:
        """A row for each span of some tokens, and a column for each of `types`."""
        if len(self.types) == 1 or not spans:
            return np.ones((len(spans), len(self.types)))
        return softmax(matrix([_features(*span) for span in spans], self.features) @ self.weights + self.bias, axis=1)


def _features(tokens: Sequence[str], place: Place) -> list[str]:
    start, end = place
    before, *inside, after = (
        describe(plain(tokens[index]) if 0 <= index < len(tokens) else "") for index in range(start - 1, end + 1)
    )
    sides = {"before": before, "first": inside[0], "last": inside[-1], "after": after}
    return [
        f"name={' '.join(word.lower for word in inside)}",
        f"length={min(len(inside), 4)}",
        *dict.fromkeys(feature for word in inside for feature in word.own),
        *(f"{side}:{feature}" for side, word in sides.items() for feature in word.near),
    ]
