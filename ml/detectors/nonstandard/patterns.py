"""Which letters and edits mark an unknown word as non-standard in this corpus: a final "z", a dropped "g"."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from rapidfuzz.distance import Levenshtein

from annotator.layers.nonstandard.normalisers import CACHED_WORDS
from ml.detectors import words
from ml.detectors.nonstandard.common import candidates
from ml.detectors.nonstandard.tweets import Tweets

FOLDS = 5


def _patterns(word: str) -> list[str]:
    padded, cluster = f"^{word}$", words.cluster(word)
    found = [padded[start : start + size] for size in (1, 2, 3) for start in range(len(padded) - size + 1)]
    if cluster:
        found += [f"cluster {cluster[:depth]}" for depth in (4, 7, 10, None)]
    for rank, normal in enumerate(candidates(word)[:2]):
        edits = [edit for edit in Levenshtein.opcodes(word, normal).as_list() if edit[0] != "equal"]
        for _, start, end, first, last in edits:
            edit = f"{rank} {word[start:end]}>{normal[first:last]}"
            found += [f"{edit} alone {len(edits) == 1}", f"{edit} at {start == 0} {end == len(word)}"]
        if not rank:
            cluster = words.cluster(normal)
            found += [f"for {normal}", f"for cluster {cluster[:4]}", f"for cluster {cluster[:8]}"]
    return list(dict.fromkeys(found))


@dataclass
class Patterns:
    """A logistic regression over distinct words, so that a few common ones do not drown the rest."""

    weights: dict[str, float]

    def __post_init__(self) -> None:
        self._of_word = lru_cache(maxsize=CACHED_WORDS)(self._score)

    @classmethod
    def learn(cls, tweets: Tweets, marked: np.ndarray) -> tuple[Self, np.ndarray]:
        """Also gives the training tokens' scores, each from a model that did not see its word."""
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.linear_model import LogisticRegression

        unknown, scores = tweets.unknown_types(), np.zeros(len(tweets.types))
        answers = (np.bincount(tweets.type, marked) / np.bincount(tweets.type))[unknown] > 0.4
        if min(answers.sum(), (~answers).sum()) < FOLDS:
            return cls({}), scores[tweets.type]
        vectoriser = CountVectorizer(analyzer=_patterns)
        rows = vectoriser.fit_transform(tweets.types[number] for number in unknown)
        folds = np.where(answers, answers.cumsum(), (~answers).cumsum()) % FOLDS
        weights = np.zeros(rows.shape[1])
        for fold in range(FOLDS):
            held = folds == fold
            model = LogisticRegression(C=0.3, solver="liblinear", random_state=0).fit(rows[~held], answers[~held])
            scores[unknown[held]] = rows[held] @ model.coef_[0]
            weights += model.coef_[0] / FOLDS
        return cls(dict(zip(vectoriser.get_feature_names_out(), weights.tolist(), strict=True))), scores[tweets.type]

    def evidence(self, tweets: Tweets) -> np.ndarray:
        scores = np.zeros(len(tweets.types))
        for number in tweets.unknown_types().tolist():
            scores[number] = self._of_word(tweets.types[number])
        return scores[tweets.type]

    def _score(self, word: str) -> float:
        return sum(filter(None, map(self.weights.get, _patterns(word))))
