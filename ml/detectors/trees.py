"""Boosted trees for yes-or-no questions: fitted by scikit-learn, then saved and run as plain arrays."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

MOST_LEAVES = 32  # a tree's leaves are the bits of one uint32
_ALL_LEAVES = 2**MOST_LEAVES - 1
_MISSING = -1e30  # NaN counts as lower than any value
_BINS = 255
_ROWS_AT_ONCE = 512  # keeps the working set in the processor's cache


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def _bin_edges(column: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """As scikit-learn would choose them. Given weights, it takes as long over this as over growing the trees."""
    values = np.unique(column)
    if len(values) <= _BINS:
        return (values[:-1] + values[1:]) / 2
    return np.unique(np.quantile(column, np.arange(1, _BINS) / _BINS, weights=weights, method="inverted_cdf"))


@dataclass
class Trees:
    """Scores by the QuickScorer method (Lucchese et al. 2015), which needs no walk down a tree.

    Each split that sends a row to the right rules out the leaves on its left; the row ends in the first leaf that
    remains. So one look-up a feature serves all the trees.
    """

    splits: np.ndarray  # a row a split: feature, threshold, tree, and the bits of the leaves not on its left
    leaves: np.ndarray  # a row a tree: its leaves' values from left to right
    baseline: float

    def __post_init__(self) -> None:
        # Small trees fit a narrower type, which halves the memory that scoring reads.
        self._kind = np.uint16 if (self.splits[:, 3] >= 2**MOST_LEAVES - 2**15).all() else np.uint32
        self._tables = []
        for feature in np.unique(self.splits[:, 0]):
            _, limits, trees, bits = self.splits[self.splits[:, 0] == feature].T
            thresholds, steps = np.unique(limits, return_inverse=True)
            remaining = np.full((len(thresholds) + 1, len(self.leaves)), _ALL_LEAVES, np.uint32)
            np.bitwise_and.at(remaining, (steps + 1, trees.astype(int)), bits.astype(np.uint32))
            self._tables.append((int(feature), thresholds, np.bitwise_and.accumulate(remaining).astype(self._kind)))

    @classmethod
    def train(cls, rows: np.ndarray, answers: np.ndarray, weights: np.ndarray | None = None, **options: Any) -> Self:
        """Needs both answers. `options` go to HistGradientBoostingClassifier; features are numbers, not categories."""
        from sklearn.ensemble import HistGradientBoostingClassifier
        from threadpoolctl import threadpool_limits

        model = HistGradientBoostingClassifier(**{"early_stopping": False, "random_state": 0, **options})
        if model.max_leaf_nodes is None or model.max_leaf_nodes > MOST_LEAVES:
            raise ValueError(f"max_leaf_nodes must be at most {MOST_LEAVES}")
        columns = np.nan_to_num(rows.T.astype(float), nan=_MISSING)
        edges = [_bin_edges(column, weights) for column in columns]
        with threadpool_limits(1):  # OpenMP threads spin, and starve the web process of a small machine
            model.fit(np.column_stack([*map(np.searchsorted, edges, columns)]), answers, sample_weight=weights)

        splits: list[tuple[float, ...]] = []
        leaves = np.zeros((model.n_iter_, MOST_LEAVES))

        def copy(tree: int, node: int, first: int) -> int:
            """Numbers the leaves under a node from `first`, and gives the next free number."""
            source = model._predictors[tree][0].nodes[node]
            if source["is_leaf"]:
                leaves[tree, first] = source["value"]
                return first + 1
            feature, middle = source["feature_idx"], copy(tree, source["left"], first)
            threshold = edges[feature][int(source["num_threshold"])]
            splits.append((feature, threshold, tree, _ALL_LEAVES - 2**middle + 2**first))
            return copy(tree, source["right"], middle)

        for tree in range(model.n_iter_):
            copy(tree, 0, 0)
        return cls(np.array(splits, float).reshape(-1, 4), leaves, model._baseline_prediction.item())

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        rows = np.nan_to_num(rows, nan=_MISSING)
        steps = [np.searchsorted(thresholds, rows[:, feature]) for feature, thresholds, _ in self._tables]
        starts = np.arange(len(self.leaves)) * MOST_LEAVES
        scores = np.full(len(rows), self.baseline)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            batch = slice(start, start + _ROWS_AT_ONCE)
            remaining = np.full((len(scores[batch]), len(self.leaves)), np.iinfo(self._kind).max, self._kind)
            for step, (_, _, table) in zip(steps, self._tables, strict=True):
                remaining &= table.take(step[batch], axis=0)
            first = np.bitwise_count(~remaining & (remaining - 1))
            scores[batch] += self.leaves.take(starts + first).sum(axis=1)
        return scores

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        return sigmoid(self.log_odds(rows))

    def save(self, path: Path) -> None:
        """`path` ends in .npz."""
        np.savez_compressed(path, splits=self.splits, leaves=self.leaves, baseline=self.baseline)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(arrays["splits"], arrays["leaves"], float(arrays["baseline"]))
