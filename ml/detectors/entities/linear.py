"""The default detector's CRF.

It scores each distinct word once, not each token, which makes it several times faster than CRFsuite on these features.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from ml.detectors.entities.clues import REACH, Clues, frequent, matrix
from ml.detectors.entities.lattice import LABELS, OUTSIDE, RARELY_ADJACENT, Lattice

PENALTY = 5.0
ITERATIONS = 60
LEAST_COUNT = 3  # for a feature never seen on an entity
WIDTH = len(LABELS)


@dataclass
class LinearCrf:
    own: dict[str, int]
    near: dict[str, int]
    contexts: dict[str, int]
    weights: np.ndarray  # a row for each column of `_design`'s blocks in turn, then the transitions

    @classmethod
    def train(cls, clues: Clues, labels: np.ndarray) -> Self:
        from scipy.optimize import minimize

        worth = np.where(labels == OUTSIDE, 1, LEAST_COUNT)
        counts = np.bincount(clues.ids, worth, len(clues.words)).tolist()
        crf = cls(
            frequent((word.own for word in clues.words), counts, LEAST_COUNT),
            frequent((word.near for word in clues.words), counts, LEAST_COUNT),
            frequent(clues.contexts, worth.tolist(), LEAST_COUNT),
            np.empty(0),
        )
        design = crf._design(clues)
        gold = np.eye(WIDTH)[labels]
        follows = np.ones(len(labels), bool)
        follows[np.cumsum(clues.lengths) - clues.lengths] = False
        gold_transitions = gold[:-1].T @ (gold * follows[:, None])[1:]
        observed = np.vstack([design.gather(gold), gold_transitions])
        head_start = np.vdot(clues.prior, gold) + np.vdot(RARELY_ADJACENT, gold_transitions)
        # Common features take smaller steps, which spares L-BFGS most of its iterations.
        totals = np.vstack([design.gather(np.ones((len(gold), 1))), np.zeros((WIDTH, 1))])
        step = (1 + abs(totals) / 100) ** -0.5

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            weights = flat.reshape(-1, WIDTH) * step
            lattice = Lattice(clues.prior + design.scores(weights), clues.lengths, RARELY_ADJACENT + weights[-WIDTH:])
            expected = np.vstack([design.gather(lattice.marginals()), lattice.expected_transitions()])
            value = (
                lattice.log_partition - head_start - np.vdot(weights, observed) + PENALTY * np.vdot(weights, weights)
            )
            return value, ((expected - observed + 2 * PENALTY * weights) * step).ravel()

        options = {"maxiter": ITERATIONS, "maxcor": 6, "ftol": 1e-4}
        found = minimize(loss, np.zeros(observed.size), jac=True, method="L-BFGS-B", options=options).x
        crf.weights = found.reshape(-1, WIDTH) * step
        return crf

    def lattice(self, clues: Clues) -> Lattice:
        scores = clues.prior + self._design(clues).scores(self.weights)
        return Lattice(scores, clues.lengths, RARELY_ADJACENT + self.weights[-WIDTH:])

    def _design(self, clues: Clues) -> "Design":
        numbers = csr_array(clues.numbers)
        own = hstack([matrix([word.own for word in clues.words], self.own), numbers], "csr")
        near = hstack([matrix([word.near for word in clues.words], self.near), numbers], "csr")
        tokens = np.arange(len(clues.ids))
        before, word, after = clues.windows[:, REACH - 1 : REACH + 2].T
        return Design([(own, word), (near, before), (near, after), (matrix(clues.contexts, self.contexts), tokens)])


class Design:
    """The tokens' feature matrix, as blocks of columns. A block is a table, and each token's row in it."""

    def __init__(self, blocks: list[tuple[csr_array, np.ndarray]]) -> None:
        self.blocks = [
            (
                table.astype(float),
                csr_array((np.ones(len(rows)), rows, np.arange(len(rows) + 1)), (len(rows), table.shape[0])),
            )
            for table, rows in blocks
        ]
        self.bounds = list(pairwise(np.cumsum([0, *(table.shape[1] for table, _ in blocks)])))

    def scores(self, weights: np.ndarray) -> np.ndarray:
        parts = zip(self.blocks, self.bounds, strict=True)
        return np.sum([rows @ (table @ weights[start:end]) for (table, rows), (start, end) in parts], axis=0)

    def gather(self, values: np.ndarray) -> np.ndarray:
        """Sums the tokens' values by feature."""
        return np.vstack([table.T @ (rows.T @ values) for table, rows in self.blocks])
