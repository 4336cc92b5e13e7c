"""Li and Liu's three-way CRF over IV, correct-OOV and ill-OOV."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from annotator.layers.nonstandard.dictionary import ILL_OOV, WORD_CLASSES, in_dictionary, word_classes
from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example
from ml.detectors.crf import Crf
from ml.detectors.nonstandard.common import Conventions, WordDetector, trainable
from ml.detectors.nonstandard.paper_features import paper_features

IMPOSSIBLE = -1e4  # the score of a class that training never showed, or that the settings forbid


def _features(tokens: Sequence[str], conventions: Conventions) -> list[tuple[str, ...]]:
    return [(f"1={in_dictionary(token, conventions.own)}", *paper_features(token)) for token in tokens]


@dataclass
class ThreeWay(WordDetector):
    name = "three-way"
    conventions: Conventions
    crf: Crf

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        conventions = Conventions.learn(examples, context.settings)
        tweets = ((example.sentence.tokens, example.spans) for example in trainable(examples, conventions))
        sequences = (
            (_features(tokens, conventions), word_classes(tokens, spans, context.settings)) for tokens, spans in tweets
        )
        return cls(conventions, Crf.train(sequences, c2=0.3))

    def probabilities(self, sentences: Sequence[Sentence]) -> Iterator[list[float]]:
        column = self.crf.labels.index(ILL_OOV)
        for sentence in sentences:
            yield self.crf.marginals(_features(sentence.tokens, self.conventions))[:, column].tolist()

    def state_scores(self, tokens: Sequence[str]) -> np.ndarray:
        """For joint decoding: a row a token, and a column for each of WORD_CLASSES."""
        scores = np.full((len(tokens), len(WORD_CLASSES)), IMPOSSIBLE)
        scores[:, self._columns] = self.crf.state_scores(_features(tokens, self.conventions))
        forbidden = [index for index, token in enumerate(tokens) if self.conventions.is_standard(token)]
        scores[forbidden, WORD_CLASSES.index(ILL_OOV)] = IMPOSSIBLE
        return scores

    @property
    def transitions(self) -> np.ndarray:
        """The weight of moving from a row's class to a column's, in the order of WORD_CLASSES."""
        weights = np.zeros((len(WORD_CLASSES), len(WORD_CLASSES)))
        weights[np.ix_(self._columns, self._columns)] = self.crf.transitions
        return weights

    @property
    def _columns(self) -> list[int]:
        return [WORD_CLASSES.index(label) for label in self.crf.labels]

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.crf.save(folder / "classes.crfsuite")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(cls._load_conventions(folder), Crf.load(folder / "classes.crfsuite"))
