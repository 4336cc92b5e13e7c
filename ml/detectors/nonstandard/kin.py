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


@lru_cache(maxsize=CACHED_WORDS)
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

    @classmethod
    def learn(cls, tweets: Tweets, marked: np.ndarray) -> Self:
        shares = np.bincount(tweets.type, marked) / np.bincount(tweets.type)
        rates = zip(tweets.types, shares.tolist(), strict=True)
        kin = cls({word: rate for word, rate in rates if any(_families(word))}, {})
        for word, rate in kin.rates.items():
            for family in filter(None, _families(word)):
                total, members = kin.families.get(family, (0.0, 0))
                kin.families[family] = total + rate, members + 1
        return kin

    def evidence(self, tweets: Tweets) -> np.ndarray:
        """A row a token: for each of its families, the other members' rate and their number."""
        return np.array(list(map(self._evidence, tweets.types)), np.float32).reshape(-1, 8)[tweets.type]

    def _evidence(self, word: str) -> list[float]:
        own, row = self.rates.get(word), list[float]()
        for family in _families(word):
            total, members = self.families.get(family, (0.0, 0))
            if members and own is not None:
                total, members = total - own, members - 1
            row += [(total + 0.1) / (members + 1) if family else -1, members]
        return row
