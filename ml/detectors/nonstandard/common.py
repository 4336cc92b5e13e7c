"""What the detectors of non-standard words share: the corpus's conventions, normal forms, spans and risk."""

import json
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

from annotator.errors import GoldsiftError
from annotator.layers.nonstandard import TAG
from annotator.layers.nonstandard.dictionary import fold, in_dictionary, own_words
from annotator.layers.nonstandard.normalisers import CACHED_WORDS, normal_forms
from annotator.layers.nonstandard.slang import is_slang
from annotator.layers.settings import Settings
from annotator.text.sentence import NONSTANDARD, Sentence, Span
from ml.detectors.base import Detector, Example, Prediction

FEWEST_TWEETS = 5
NEGLIGIBLE = 1e-4


@dataclass
class Conventions:
    """The words that a corpus's settings leave alone, and the normal forms that its labels give."""

    words: list[str]
    slang_is_nonstandard: bool
    normals: dict[str, str]

    @classmethod
    def learn(cls, examples: Iterable[Example], settings: Settings) -> Self:
        counts: Counter[tuple[str, str]] = Counter()
        for example in examples:
            merged = {span.tokens[0] - 1 for span in example.spans if span.normal == ""}  # right only in that tweet
            for span in example.spans:
                if span.normal and span.tokens[0] not in merged:
                    counts[fold(example.sentence.tokens[span.tokens[0]]), span.normal] += 1
        normals = dict(pair for pair, _ in reversed(counts.most_common()))
        return cls(sorted(own_words(settings)), settings.slang_is_nonstandard, normals)

    @cached_property
    def own(self) -> frozenset[str]:
        return frozenset(self.words)

    def is_standard(self, token: str) -> bool:
        """Whether the settings forbid marking the token."""
        word = fold(token)
        if self.own and (word in self.own or (in_dictionary(word, self.own) and not in_dictionary(word))):
            return True
        return not self.slang_is_nonstandard and is_slang(word)

    def normal(self, token: str) -> str | None:
        word = fold(token)
        return self.normals.get(word) or next(iter(candidates(word)), None)


@lru_cache(maxsize=CACHED_WORDS)
def candidates(word: str) -> list[str]:
    return normal_forms(word, 5)


class WordDetector(Detector):
    """A detector that gives each token a probability."""

    layer = NONSTANDARD
    conventions: Conventions

    @abstractmethod
    def probabilities(self, sentences: Sequence[Sentence]) -> Iterable[Sequence[float]]:
        """For each sentence, the probability that each token is non-standard, before the settings have their say."""

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        return list(map(self._prediction, sentences, self.probabilities(sentences)))

    def _prediction(self, sentence: Sentence, probabilities: Sequence[float]) -> Prediction:
        prediction = Prediction([])
        for index, (token, probability) in enumerate(zip(sentence.tokens, probabilities, strict=True)):
            if probability > NEGLIGIBLE and not self.conventions.is_standard(token):
                prediction.risk += min(probability, 1 - probability)
                if probability > 0.5:
                    normal = self.conventions.normal(token)
                    prediction.spans.append(Span((index,), TAG, normal, probability=probability))
        return prediction

    def save(self, folder: Path) -> None:
        write_json(folder / "conventions.json", asdict(self.conventions))

    @staticmethod
    def _load_conventions(folder: Path) -> Conventions:
        return Conventions(**read_json(folder / "conventions.json"))


def marks(example: Example) -> list[bool]:
    marked = {index for span in example.spans for index in span.tokens}
    return [index in marked for index in range(len(example.sentence.tokens))]


def trainable(examples: Sequence[Example], conventions: Conventions) -> list[Example]:
    """The tweets that are labelled in full, less the marks that the settings forbid. Raises if they are too few."""
    tweets = []
    for example in examples:
        if example.complete and (tokens := example.sentence.tokens):
            spans = [span for span in example.spans if not conventions.is_standard(tokens[span.tokens[0]])]
            tweets.append(Example(example.sentence, spans))
    if len(tweets) < FEWEST_TWEETS:
        raise GoldsiftError(
            f"Too few labels to learn non-standard words: training needs at least {FEWEST_TWEETS} labelled tweets "
            f"and has {len(tweets)}. Annotate or import more."
        )
    require_both([mark for tweet in tweets for mark in marks(tweet)], "words")
    return tweets


def require_both(answers: Sequence[bool], words: str) -> None:
    if all(answers) or not any(answers):
        kind = "standard" if any(answers) else "non-standard"
        raise GoldsiftError(
            f"The labels have one class only: none of the {words} in the labelled tweets is {kind}. "
            f"Annotate or import tweets with {kind} {words}."
        )


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
