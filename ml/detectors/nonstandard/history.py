"""How often the training tweets marked each word, and words like it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.detectors.nonstandard.common import squeezed
from ml.detectors.nonstandard.tweets import Tweets

Counts = dict[str, tuple[int, int]]
"""For each key, how many tokens were marked and how many were seen."""

FOLDS = 10


def _keys(tweets: Tweets) -> Iterator[tuple[list[str], np.ndarray]]:
    """For each way of grouping tokens, the groups' names and each token's group. The first is by word."""
    words = tweets.types
    yield words, tweets.type
    yield list(map(squeezed, words)), tweets.type
    padded = [*words, ""]
    for others, names in (
        (tweets.case, "01234"),
        (tweets.before(tweets.type), padded),
        (tweets.after(tweets.type), padded),
    ):
        size = len(names)
        pairs, groups = np.unique(tweets.type * size + others % size, return_inverse=True)
        yield [f"{words[pair // size]} {names[pair % size]}" for pair in pairs.tolist()], groups


@dataclass
class History:
    tables: list[Counts]

    @classmethod
    def learn(cls, tweets: Tweets, marked: np.ndarray) -> tuple[Self, list[np.ndarray]]:
        """Also gives the training tokens' evidence, counted without their own fold of tweets."""
        fold = tweets.tweet % FOLDS
        tables, columns = [], []
        for names, groups in _keys(tweets):
            distinct, merged = np.unique(np.array(names, object), return_inverse=True)
            groups = merged[groups]
            counts = np.zeros((len(distinct), FOLDS, 2), int)
            np.add.at(counts, (groups, fold), np.column_stack([marked, np.ones_like(marked)]))
            totals = counts.sum(axis=1)
            tables.append(dict(zip(distinct, totals.tolist(), strict=True)))
            columns += _columns(totals[groups] - counts[groups, fold])
        return cls(tables), columns

    def evidence(self, tweets: Tweets) -> list[np.ndarray]:
        columns = []
        for table, (names, groups) in zip(self.tables, _keys(tweets), strict=True):
            columns += _columns(np.array([table.get(name, (0, 0)) for name in names]).reshape(-1, 2)[groups])
        return columns


def _columns(counts: np.ndarray) -> list[np.ndarray]:
    marked, seen = counts.T
    return [(marked + 0.15) / (seen + 0.5), seen]
