"""Li and Liu's two steps: the dictionary finds the unknown words, and maximum entropy divides them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from annotator.layers.nonstandard.dictionary import CORRECT_OOV, ILL_OOV
from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example
from ml.detectors.crf import Crf
from ml.detectors.nonstandard.common import Conventions, WordDetector, marks, require_both, trainable
from ml.detectors.nonstandard.dictionary import is_unknown
from ml.detectors.nonstandard.paper_features import paper_features


@dataclass
class TwoStep(WordDetector):
    name = "two-step"
    conventions: Conventions
    classifier: Crf  # on sequences of one word, a CRF is a maximum entropy classifier

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        conventions = Conventions.learn(examples, context.settings)
        unknown = [
            (token, marked)
            for example in trainable(examples, conventions)
            for token, marked in zip(example.sentence.tokens, marks(example), strict=True)
            if is_unknown(token, conventions)
        ]
        require_both([marked for _, marked in unknown], "words outside the dictionary")
        words = (([paper_features(token)], [ILL_OOV if marked else CORRECT_OOV]) for token, marked in unknown)
        return cls(conventions, Crf.train(words, c2=0.3))

    def probabilities(self, sentences: Sequence[Sentence]) -> Iterator[list[float]]:
        for sentence in sentences:
            yield [self._probability(token) for token in sentence.tokens]

    def _probability(self, token: str) -> float:
        if not is_unknown(token, self.conventions):
            return 0.0
        return self.classifier.marginals([paper_features(token)]).item(0, self.classifier.labels.index(ILL_OOV))

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.classifier.save(folder / "classifier.crfsuite")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(cls._load_conventions(folder), Crf.load(folder / "classifier.crfsuite"))
