"""Small neural networks, whose smooth boundaries make up for the steps of boosted trees."""

import warnings
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

NETWORKS, UNITS, EPOCHS = 3, 64, 20


def _compressed(rows: np.ndarray) -> np.ndarray:
    """Brings counts and flags to a like scale."""
    return np.sign(rows) * np.log1p(np.abs(rows))


@dataclass
class Network:
    """The mean of several networks with one hidden layer, kept side by side as one."""

    mean: np.ndarray
    spread: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    @classmethod
    def train(cls, rows: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier
        from threadpoolctl import threadpool_limits

        rows = _compressed(rows)
        mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.05  # a feature that never varied must not explode
        models = [
            MLPClassifier((UNITS,), alpha=0.1, max_iter=EPOCHS, learning_rate_init=0.002, random_state=seed)
            for seed in range(NETWORKS)
        ]
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for model in models:
                model.fit((rows - mean) / spread, answers, sample_weight=weights)
        return cls(
            mean,
            spread,
            np.hstack([model.coefs_[0] for model in models]),
            np.hstack([model.intercepts_[0] for model in models]),
            np.hstack([model.coefs_[1][:, 0] for model in models]) / NETWORKS,
            np.mean([model.intercepts_[1] for model in models], axis=0),
        )

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        hidden = (_compressed(rows) - self.mean) / self.spread @ self.hidden + self.hidden_bias
        return np.maximum(hidden, 0) @ self.output + self.output_bias

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)
