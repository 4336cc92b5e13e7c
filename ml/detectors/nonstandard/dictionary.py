"""Li and Liu's baseline: every word outside the dictionary is non-standard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from annotator.layers.nonstandard.dictionary import in_dictionary, is_word
from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example
from ml.detectors.nonstandard.common import Conventions, WordDetector

DOUBTFUL = 0.6  # the dictionary cannot tell a misspelling from a name, so each of its marks adds to a tweet's risk


def is_unknown(token: str, conventions: Conventions) -> bool:
    """Whether the token is a word, and out of vocabulary."""
    return not in_dictionary(token, conventions.own) and is_word(token)


@dataclass
class DictionaryWords(WordDetector):
    """Needs no examples. It takes only normal forms from any that it is given."""

    name = "dictionary"
    conventions: Conventions

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        return cls(Conventions.learn(examples, context.settings))

    def probabilities(self, sentences: Sequence[Sentence]) -> Iterator[list[float]]:
        for sentence in sentences:
            yield [DOUBTFUL * is_unknown(token, self.conventions) for token in sentence.tokens]

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(cls._load_conventions(folder))
