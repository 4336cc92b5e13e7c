"""How often the training tweets marked a word's relatives, which is all the history that a new word has."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from annotator.layers.nonstandard.normalisers import CACHED_WORDS
from ml.detectors import words
from ml.detectors.nonstandard.common import candidates
from ml.detectors.nonstandard.spelling import WORD, spelling
from ml.detectors.nonstandard.tweets import Tweets

COARSE = 10  # branches of the tree of Brown clusters


def _families(word: str) -> tuple[str, ...]:
    """Its cluster, a coarser one, its singular and its likeliest normal form. Each is "" where it has none."""
    described, cluster = spelling(word), words.cluster(word)
    if described.kind != WORD:
        return "", "", "", ""
    normals = candidates(word) if described.unknown else []
    return (
        cluster and f"cluster {cluster}",
        cluster and f"coarse {cluster[:COARSE]} {described.unknown}",
        f"singular {word.removesuffix('s').removesuffix('z')}",
        f"normal {normals[0]}" if normals else "",
    )


@dataclass
class Kin:
    """Each distinct word counts once, and never for itself, so the training tokens need no folds."""

    rates: dict[str, float]  # the share of each word's tokens that are marked
    families: dict[str, tuple[float, int]]  # the sum of the members' rates, and their number

    def __post_init__(self) -> None:
        self._of_word = lru_cache(maxsize=CACHED_WORDS)(self._evidence)

    @classmethod
    def learn(cls, tweets: Tweets, marked: np.ndarray) -> Self:
        shares = np.bincount(tweets.type, marked) / np.bincount(tweets.type)
        rates, families = {}, dict[str, tuple[float, int]]()
        for word, rate in zip(tweets.types, shares.tolist(), strict=True):
            for family in filter(None, _families(word)):
                total, members = families.get(family, (0.0, 0))
                rates[word], families[family] = rate, (total + rate, members + 1)
        return cls(rates, families)

    def evidence(self, tweets: Tweets) -> np.ndarray:
        """A row a token: for each of its families, the other members' rate and their number."""
        return tweets.per_token(self._of_word, 8)

    def _evidence(self, word: str) -> list[float]:
        own, row = self.rates.get(word), list[float]()
        for family in _families(word):
            total, members = self.families.get(family, (0.0, 0))
            if members and own is not None:
                total, members = total - own, members - 1
            row += [(total + 0.1) / (members + 1) if family else -1, members]
        return row
