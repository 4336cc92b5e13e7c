"""A linear-chain conditional random field, on CRFsuite."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pycrfsuite

Features = Sequence[str] | Mapping[str, float]
"""One token: the names of its features, or each name with a value."""


class Crf:
    """Arrays have a row a token and a column for each of `labels`. Not to be shared between threads."""

    def __init__(self, model: bytes) -> None:
        self._model = model  # the tagger reads this buffer in place
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)
        self.labels: list[str] = sorted(self._tagger.labels())

    @classmethod
    def train(
        cls,
        sequences: Iterable[tuple[Sequence[Features], Sequence[str]]],
        c1: float = 0.0,
        c2: float = 1.0,
        iterations: int = 80,
    ) -> Self:
        """Fits by L-BFGS on pairs of a sentence's features and its labels, with L1 penalty `c1` and L2 penalty `c2`."""
        parameters = {"c1": c1, "c2": c2, "max_iterations": iterations, "feature.possible_transitions": True}
        trainer = pycrfsuite.Trainer("lbfgs", parameters, verbose=False)
        for features, labels in sequences:
            if labels:
                trainer.append(features, labels)
        with TemporaryDirectory() as folder:
            path = Path(folder, "model.crfsuite")
            trainer.train(str(path))
            return cls.load(path)

    def save(self, path: Path) -> None:
        path.write_bytes(self._model)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(path.read_bytes())

    def tag(self, features: Sequence[Features]) -> list[str]:
        """The likeliest sequence of labels."""
        return self._tagger.tag(features) if features else []

    def marginals(self, features: Sequence[Features]) -> np.ndarray:
        """Each label's probability at each token."""
        if features:
            self._tagger.set(features)
        marginal = self._tagger.marginal
        rows = [marginal(label, position) for position in range(len(features)) for label in self.labels]
        return np.array(rows).reshape(-1, len(self.labels))

    def state_scores(self, features: Sequence[Features]) -> np.ndarray:
        """Each label's summed weights at each token. With `transitions`, all that a decoder needs."""
        rows, weights = self.weights
        scores = np.zeros((len(features), len(self.labels)))
        for position, token in enumerate(features):
            known = [name for name in token if name in rows]
            found = weights[[rows[name] for name in known]]
            scores[position] = [token[name] for name in known] @ found if isinstance(token, Mapping) else found.sum(0)
        return scores

    @property
    def weights(self) -> tuple[dict[str, int], np.ndarray]:
        """Each feature's row, and the matrix of state weights that holds those rows."""
        return self._parameters[:2]

    @property
    def transitions(self) -> np.ndarray:
        """The weight of moving from a row's label to a column's."""
        return self._parameters[2]

    @cached_property
    def _parameters(self) -> tuple[dict[str, int], np.ndarray, np.ndarray]:
        dump = self._tagger.info()
        column = {label: index for index, label in enumerate(self.labels)}
        rows = {name: row for row, name in enumerate(dict.fromkeys(name for name, _ in dump.state_features))}
        states = np.zeros((len(rows), len(column)))
        for (name, label), weight in dump.state_features.items():
            states[rows[name], column[label]] = weight
        transitions = np.zeros((len(column), len(column)))
        for (source, target), weight in dump.transitions.items():
            transitions[column[source], column[target]] = weight
        return rows, states, transitions
