"""How often the training tweets marked each word, alone and in each kind of context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from annotator.layers.nonstandard.slang import squeezed
from ml.detectors.nonstandard.tweets import Tweets

FOLDS = 10
OF_THE_WORD = [0, 1, 2, 3, 5]  # the groupings that tell nothing about a new word
_BASE = 2**32


def _groupings(tweets: Tweets) -> Iterator[tuple[list[str], np.ndarray]]:
    """For each way of grouping tokens, the groups' names and each token's group. The first is by word."""
    words = tweets.types

    def pairs(names: Sequence[str], numbers: np.ndarray, others: np.ndarray) -> tuple[list[str], np.ndarray]:
        size = int(others.max(initial=0)) + 2
        distinct, groups = np.unique(numbers * size + others + 1, return_inverse=True)
        return [f"{names[pair // size]} {pair % size}" for pair in distinct.tolist()], groups

    yield words, tweets.type
    yield list(map(squeezed, words)), tweets.type
    yield pairs(words, tweets.type, tweets.case)
    for beside in (tweets.before, tweets.after):
        neighbours = beside(tweets["word_class"].astype(int))
        yield pairs(words, tweets.type, neighbours)
        yield pairs(("known", "unknown"), tweets["unknown"].astype(int), neighbours)


@dataclass
class History:
    """Evidence has a row a token, a column a grouping, and in each cell the tokens marked and the tokens seen."""

    tables: list[dict[str, int]]  # the two counts as one number, which is far quicker to look up and to collect

    @classmethod
    def learn(cls, tweets: Tweets, marked: np.ndarray) -> tuple[Self, np.ndarray]:
        """Also gives the training tokens' evidence, counted without their own fold of tweets."""
        fold = tweets.tweet % FOLDS
        tables, columns = [], []
        for names, groups in _groupings(tweets):
            distinct, merged = np.unique(np.array(names, object), return_inverse=True)
            groups = merged[groups]
            counts = np.zeros((len(distinct), FOLDS, 2), int)
            np.add.at(counts, (groups, fold), np.column_stack([marked, np.ones_like(marked)]))
            totals = counts.sum(axis=1)
            tables.append(dict(zip(distinct, (totals @ (_BASE, 1)).tolist(), strict=True)))
            columns.append(totals[groups] - counts[groups, fold])
        return cls(tables), np.stack(columns, axis=1)

    def evidence(self, tweets: Tweets) -> np.ndarray:
        columns = [
            np.array([table.get(name, 0) for name in names], int)[groups]
            for table, (names, groups) in zip(self.tables, _groupings(tweets), strict=True)
        ]
        return np.stack(np.divmod(np.column_stack(columns), _BASE), axis=2)
