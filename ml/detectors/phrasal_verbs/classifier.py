"""Logistic regression over all features, averaged with boosted trees that build on its held-out scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import orjson
from scipy.sparse import csr_array, hstack

from annotator.layers.phrasal_verbs.matching import Match
from ml.detectors.phrasal_verbs.features import CONTEXT, PHRASE, STRUCTURE, WORD
from ml.detectors.trees import Trees, sigmoid

SPREADS = {STRUCTURE: 0.9, PHRASE: 1.3, WORD: 0.6, CONTEXT: 0.6}  # the prior standard deviation of a weight, by family
INNER_FOLDS = 5
TREES_NEED = 50  # answers of each class; with fewer, the regression works alone
TREES_SHARE = 0.5
TREE_COLUMNS = 60
TREE_OPTIONS = {
    "max_iter": 80,
    "learning_rate": 0.07,
    "max_leaf_nodes": 8,
    "l2_regularization": 3.0,
    "max_features": 0.3,
}
NO_RIVAL = -10.0
UNKNOWN = 0.3  # the probability of an instance in a row of the rule table that has no labels yet


class Batch(NamedTuple):
    """Instances in sentence order, with one entry each in every field."""

    matches: list[Match]
    features: list[list[str]]
    sentences: list[int]
    vectors: np.ndarray  # from an encoder; otherwise it has no columns


@dataclass
class Classifier:
    columns: dict[str, int]  # the commonest structural features come first
    weights: np.ndarray  # for the columns, then the vectors, then the bias
    history: dict[str, list[float]]  # for each of `_history_keys`: the weight of the positives, and of all
    trees: Trees | None = None

    @classmethod
    def train(cls, batch: Batch, answers: np.ndarray, weights: np.ndarray, folds: np.ndarray) -> Self:
        """An instance of weight 0 has no label and serves only as a rival. `folds` run up to INNER_FOLDS."""
        counts = Counter(
            name for names, weight in zip(batch.features, weights, strict=True) if weight for name in names
        )
        names = sorted(counts, key=lambda name: (name[0] != STRUCTURE, -counts[name]))
        self = cls(
            {name: column for column, name in enumerate(names)}, np.empty(0), _tally(batch.matches, answers, weights)
        )
        matrix = self._matrix(batch)
        spreads = np.array([*(SPREADS[name[0]] for name in names), *[1.0] * batch.vectors.shape[1], 3.0])
        self.weights = _regress(matrix, spreads, answers, weights)

        held_out = [folds == fold for fold in np.unique(folds)]
        if min(weights[~rows & (answers == kind)].sum() for rows in held_out for kind in (0, 1)) >= TREES_NEED:
            scores, history = np.zeros(len(answers)), _recall({}, batch.matches)
            for rows in held_out:
                scores[rows] = matrix[rows] @ _regress(matrix, spreads, answers, weights * ~rows)
                history[rows] = _recall(_tally(batch.matches, answers, weights * ~rows), batch.matches)[rows]
            table, known = _table(batch, matrix, scores, history), weights > 0
            self.trees = Trees.train(table[known], answers[known], weights[known], **TREE_OPTIONS)
        return self

    def probabilities(self, batch: Batch) -> np.ndarray:
        matrix = self._matrix(batch)
        scores = matrix @ self.weights
        history = _recall(self.history, batch.matches)
        if self.trees:
            scores += TREES_SHARE * (self.trees.log_odds(_table(batch, matrix, scores, history)) - scores)
        doubt = np.exp(-history[:, -1])  # fades with the first few labels in the instance's row
        return (1 - doubt) * sigmoid(scores) + doubt * UNKNOWN

    def _matrix(self, batch: Batch) -> csr_array:
        columns = self.columns
        rows = [[columns[name] for name in names if name in columns] for names in batch.features]
        indices = np.array([column for row in rows for column in row], np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        named = csr_array((np.ones(len(indices)), indices, starts), (len(rows), len(columns)))
        return hstack([named, csr_array(np.column_stack([batch.vectors, np.ones(len(rows))]))], "csr")

    def save(self, folder: Path, name: str) -> None:
        state = [list(self.columns), self.weights.tolist(), self.history, self.trees is not None]
        (folder / f"{name}.json").write_bytes(orjson.dumps(state))
        if self.trees:
            self.trees.save(folder / f"{name}.npz")

    @classmethod
    def load(cls, folder: Path, name: str) -> Self:
        names, weights, history, has_trees = orjson.loads((folder / f"{name}.json").read_bytes())
        trees = Trees.load(folder / f"{name}.npz") if has_trees else None
        return cls({name: column for column, name in enumerate(names)}, np.array(weights), history, trees)


def _regress(matrix: csr_array, spreads: np.ndarray, answers: np.ndarray, weights: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    known = weights > 0
    model = LogisticRegression(solver="liblinear", fit_intercept=False, tol=1e-3)
    return model.fit((matrix[known] * spreads).tocsr(), answers[known], weights[known]).coef_[0] * spreads


def _history_keys(match: Match) -> tuple[str, ...]:
    """The phrase, its particles, its verb and lastly anything, each within the row of the rule table."""
    verb, _, particles = match.phrase.partition(" ")
    return f"{match.phrase} {match.rule}", f"* {particles} {match.rule}", f"{verb} * {match.rule}", str(match.rule)


def _tally(matches: Sequence[Match], answers: np.ndarray, weights: np.ndarray) -> dict[str, list[float]]:
    history: dict[str, list[float]] = {}
    for match, answer, weight in zip(matches, answers.tolist(), weights.tolist(), strict=True):
        for key in _history_keys(match):
            counts = history.setdefault(key, [0.0, 0.0])
            counts[0] += weight * answer
            counts[1] += weight
    return history


def _recall(history: dict[str, list[float]], matches: Sequence[Match]) -> np.ndarray:
    """For each key, the smoothed share of positives and the amount of evidence."""
    counts = np.array([[history.get(key, (0, 0)) for key in _history_keys(match)] for match in matches])
    return np.hstack([(counts[..., 0] + 0.3) / (counts[..., 1] + 1), counts[..., 1]])


def _table(batch: Batch, matrix: csr_array, scores: np.ndarray, history: np.ndarray) -> np.ndarray:
    """What the trees see: the regression's score, its lead over the best rival, history and common features."""
    rivals = np.full(len(scores), NO_RIVAL)
    sharing: dict[tuple[int, int], list[int]] = {}
    for row, (sentence, match) in enumerate(zip(batch.sentences, batch.matches, strict=True)):
        for token in match.tokens:
            sharing.setdefault((sentence, token), []).append(row)
    for rows in sharing.values():
        if len(rows) > 1:
            best, second, *others = sorted(rows, key=lambda row: -scores[row])
            rivals[best] = max(rivals[best], scores[second])
            for row in (second, *others):
                rivals[row] = max(rivals[row], scores[best])
    return np.column_stack([scores, rivals, scores - rivals, history, matrix[:, :TREE_COLUMNS].toarray()])
