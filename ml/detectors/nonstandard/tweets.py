"""A batch of tweets as arrays with a row a token, and the evidence that needs no labels."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np

from annotator.layers.nonstandard.dictionary import fold
from annotator.text.sentence import Sentence
from ml.detectors.nonstandard.spelling import WORD, Spelling, spelling

LOWER, CAPITALISED, CAPITALS, MIXED = 1, 2, 3, 4


def _case(token: str) -> int:
    if token.islower():
        return LOWER
    return CAPITALS if token.isupper() else CAPITALISED if token.istitle() else MIXED * token.isalpha()


class Tweets:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        tokens = [token for sentence in sentences for token in sentence.tokens]
        self.words = list(map(fold, tokens))
        self.lengths = np.array([len(sentence.tokens) for sentence in sentences], int)
        self.tweet = np.repeat(np.arange(len(sentences)), self.lengths)
        self.position = np.arange(len(tokens)) - (self.lengths.cumsum() - self.lengths)[self.tweet]
        self.remaining = self.lengths[self.tweet] - self.position - 1
        self.case = np.array(list(map(_case, tokens)), int)
        numbers: dict[str, int] = {}
        self.type = np.array([numbers.setdefault(word, len(numbers)) for word in self.words], int)
        self.types = list(numbers)  # the distinct words, which `type` indexes
        self._spellings = self.per_token(spelling, len(Spelling._fields))

    def per_token(self, describe: Callable[[str], Iterable[float]], width: int) -> np.ndarray:
        """A row a token, from one call for each distinct word."""
        table = np.fromiter(chain.from_iterable(map(describe, self.types)), np.float32, width * len(self.types))
        return table.reshape(-1, width)[self.type]

    def __getitem__(self, field: str) -> np.ndarray:
        """One field of each token's Spelling."""
        return self._spellings[:, Spelling._fields.index(field)]

    def unknown_types(self) -> np.ndarray:
        return np.unique(self.type[self["unknown"] > 0])

    def before(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.position > 0, np.roll(values, 1), -1)

    def after(self, values: np.ndarray) -> np.ndarray:
        return np.where(self.remaining > 0, np.roll(values, -1), -1)

    def elsewhere(self, values: np.ndarray) -> np.ndarray:
        """The mean over the other words of each token's tweet."""
        counted = self["kind"] == WORD
        total, number = (np.bincount(self.tweet, each)[self.tweet] - each for each in (values * counted, counted * 1))
        return total / np.maximum(number, 1)

    def evidence(self) -> list[np.ndarray]:
        """Each token's own spelling, its neighbours, and the language and style of its tweet."""
        columns = [*self._spellings.T, self.case, self.position, self.remaining]
        for values in (
            self["kind"],
            self["frequency"],
            self["unknown"],
            self["foreign"],
            self["cluster"],
            self["casing_odds"],
            self.case,
        ):
            columns += [self.before(values), self.after(values)]
        chatty = self["slang"] + self["respelling"]
        styles = (
            self["known"],
            self["frequency"],
            np.maximum(self["foreign"], 0),
            chatty,
            *(self.case == case for case in (LOWER, CAPITALISED, CAPITALS)),
        )
        return columns + [self.elsewhere(values) for values in styles]

    def prior(self) -> np.ndarray:
        """Log odds before any label is seen. The weights are judgement, not fitted."""
        english = np.minimum(self.elsewhere(self["known"] + self["slang"] + self["respelling"]) - 0.7, 0)
        unknown = (
            -1.3
            + 3.0 * (self["repair_gain"] > 0.7)
            + 1.0 * self["stretched"]
            + 1.0 * (self["best_gain"] > 2) * (self["best_edits"] < 0.3)
            + 1.5 * (self["kinship"] > 5)
            - 3.0 * self["laughter"]
            - 1.5 * (self["casing_odds"] > 0.3)
            - 1.5 * (self.case > LOWER) * (self.elsewhere(self.case == CAPITALS) < 0.5)
            + 4.0 * english
        )
        listed = 2.5 - 2.0 * (self["length"] == 1) - 2.5 * (self["length"] == 1) * (self.case > LOWER) + 3.0 * english
        return np.select([self["slang"] + self["respelling"] > 0, self["unknown"] > 0], [listed, unknown], -6.5)
