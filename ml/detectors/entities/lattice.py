"""From per-token scores to spans with probabilities, for many sentences at once.

Sentences lie end to end: an array has one row a token, and `lengths` says where each sentence stops.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from annotator.text.sentence import Span

LABELS = "OBILU"  # outside; the beginning, inside and last of an entity; a one-word entity
OUTSIDE, BEGIN, INSIDE, LAST, UNIT = range(5)
OPENS = np.array([label in "OBU" for label in LABELS])  # may come when no entity is under way
CLOSES = np.array([label in "OLU" for label in LABELS])  # leaves none under way
ALLOWED = CLOSES[:, None] == OPENS[None, :]
RARELY_ADJACENT = np.array([[-2.0 * (old in "LU" and new in "BU") for new in LABELS] for old in LABELS])  # a prior
FAINTEST = 0.002  # spans less likely than this are dropped

Place = tuple[int, int]  # a span's start and end
Candidates = dict[Place, float]  # the probabilities of one sentence's spans, which may overlap


def place_of(span: Span) -> Place:
    return span.tokens[0], span.tokens[-1] + 1


def encode(places: Iterable[Place], length: int) -> list[int]:
    """Each token's index in LABELS. Of spans that overlap, the longest is kept."""
    labels = [OUTSIDE] * length
    for start, end in sorted(places, key=lambda place: place[0] - place[1]):
        if not any(labels[start:end]):
            labels[start:end] = [UNIT] if end - start == 1 else [BEGIN, *[INSIDE] * (end - start - 2), LAST]
    return labels


class Lattice:
    """The forward-backward algorithm on a linear chain over LABELS, counting well-formed sequences only."""

    def __init__(self, scores: np.ndarray, lengths: Sequence[int], transitions: np.ndarray = RARELY_ADJACENT) -> None:
        self.sizes = sizes = np.array(lengths, dtype=int)
        self.starts = sizes.cumsum() - sizes
        self.moves = np.exp(transitions) * ALLOWED
        highest = scores.max(axis=1, keepdims=True)
        weights = np.exp(np.maximum(scores - highest, -50), dtype=float)
        firsts, lasts = self.starts[sizes > 0], (self.starts + sizes - 1)[sizes > 0]
        weights[firsts] *= OPENS
        weights[lasts] *= CLOSES

        self.forward, self.backward, scale = weights.copy(), np.ones_like(weights), np.empty((len(weights), 1))
        steps = [self.starts[sizes > step] + step for step in range(sizes.max(initial=0))]
        for step, rows in enumerate(steps):
            mass = weights[rows] * (self.forward[rows - 1] @ self.moves if step else 1)
            scale[rows] = total = mass.sum(axis=1, keepdims=True)
            self.forward[rows] = mass / total
        self.weights = weights / scale
        self.onward = np.zeros_like(weights)  # of each label, given the tokens before; 0 at a sentence's start
        for rows in reversed(steps[1:]):
            self.onward[rows] = onward = self.weights[rows] * self.backward[rows]
            self.backward[rows - 1] = onward @ self.moves.T
        self.log_partition = float(np.log(scale).sum() + highest.sum(dtype=float))

    def marginals(self) -> np.ndarray:
        return self.forward * self.backward

    def expected_transitions(self) -> np.ndarray:
        return self.moves * (self.forward[:-1].T @ self.onward[1:])

    def candidates(self) -> list[Candidates]:
        found: list[Candidates] = [{} for _ in self.sizes]
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)

        def keep(rows: np.ndarray, length: int, probabilities: np.ndarray) -> None:
            likely = probabilities >= FAINTEST
            sentences = owners[rows[likely]]
            columns = (sentences, rows[likely] - self.starts[sentences], probabilities[likely].clip(max=1))
            for sentence, start, probability in zip(*(column.tolist() for column in columns), strict=True):
                found[sentence][start, start + length] = probability

        rows = np.arange(len(owners))
        keep(rows, 1, self.marginals()[:, UNIT])
        mass, label, length = self.forward[:, BEGIN], BEGIN, 1  # of the entities still open, which start at `rows`
        while (alive := mass * self.backward[rows + length - 1, label] >= FAINTEST).any():
            rows, mass = rows[alive], mass[alive]
            keep(rows, length + 1, mass * self.moves[label, LAST] * self.onward[rows + length, LAST])
            mass = mass * self.moves[label, INSIDE] * self.weights[rows + length, INSIDE]
            label, length = INSIDE, length + 1
        return found


def blend(*sources: tuple[float, list[Candidates]]) -> list[Candidates]:
    """The mean of several models' probabilities, by shares that add up to 1."""
    blended: list[Candidates] = [{} for _ in sources[0][1]]
    for share, source in sources:
        for total, candidates in zip(blended, source, strict=True):
            for place, probability in candidates.items():
                total[place] = total.get(place, 0.0) + share * probability
    return blended
