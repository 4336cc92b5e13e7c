"""What the entity detectors share: the labels they need, mentions and hashtags, types, spans and risk."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from annotator.errors import GoldsiftError
from annotator.layers.settings import Settings
from annotator.text.sentence import ENTITIES, Sentence, Span
from ml.detectors.base import Context, Detector, Example, Prediction
from ml.detectors.entities.clues import case_of
from ml.detectors.entities.lattice import Candidates, Place, encode, place_of
from ml.detectors.entities.storage import load_part, save_parts
from ml.detectors.entities.typer import Typer

FEWEST_TWEETS = 5
TWEETS_AT_ONCE = 2000
THRESHOLD = 0.33  # F is highest where spans are kept down to a probability of about F / 2
TELLING_COUNT = 5  # so many mentions or hashtags, none of them marked, show that they are not entities
MENTION_PROBABILITY = 0.8  # where only the settings say that mentions count


class Found(NamedTuple):
    """What a model makes of one tweet."""

    candidates: Candidates
    chosen: list[Place] | None = None  # None leaves the choice to the probabilities
    type_scores: np.ndarray | None = None  # a second opinion: a row a token, and a column a type


@dataclass
class Handles:
    """How to treat @mentions and #hashtags. The labels decide; the settings, where the labels are silent."""

    never: list[str]  # the signs whose tokens are no part of any entity
    assumed: list[str]  # those whose tokens may be, on the settings' word alone

    @classmethod
    def learn(cls, tweets: Sequence[Example], settings: Settings) -> Self:
        handles = cls([], [])
        cases = np.array([case_of(token) for tweet in tweets for token in tweet.sentence.tokens])
        labels = labels_of(tweets)
        for sign, wanted in (("@", settings.mentions_are_entities), ("#", settings.hashtags_are_entities)):
            seen = labels[cases == sign]
            if not seen.any():
                (handles.assumed if wanted and len(seen) < TELLING_COUNT else handles.never).append(sign)
        return handles

    def reading(self, sentence: Sentence) -> Sentence:
        """A model that has seen no hashtag as an entity judges it as the word that it holds."""
        if "#" not in self.assumed:
            return sentence
        return replace(sentence, tokens=[token[1:] if case_of(token) == "#" else token for token in sentence.tokens])

    def apply(self, tokens: Sequence[str], found: Found) -> tuple[Candidates, list[Place]]:
        signs = {index: case_of(token) for index, token in enumerate(tokens) if token.startswith(("@", "#"))}
        mentions = [(index, index + 1) for index, sign in signs.items() if sign == "@" and sign in self.assumed]
        barred = [index for index, sign in signs.items() if sign in self.never or (index, index + 1) in mentions]
        candidates = {
            (start, end): probability
            for (start, end), probability in found.candidates.items()
            if not any(start <= index < end for index in barred)
        }
        chosen = _likeliest(candidates) if found.chosen is None else [p for p in found.chosen if p in candidates]
        return candidates | dict.fromkeys(mentions, MENTION_PROBABILITY), sorted(chosen + mentions)


class EntityDetector(Detector):
    """Finds untyped spans with a subclass's model, then gives them types."""

    layer = ENTITIES
    handles: Handles
    typer: Typer

    @abstractmethod
    def _fit(self, tweets: Sequence[Example], context: Context) -> None: ...

    @abstractmethod
    def _find(self, sentences: Sequence[Sentence]) -> list[Found]: ...

    @abstractmethod
    def _save(self, folder: Path) -> None: ...

    @abstractmethod
    def _load(self, folder: Path) -> None: ...

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        tweets, detector = trainable(examples), cls()
        detector.handles = Handles.learn(tweets, context.settings)
        with one_thread():
            detector.typer = Typer.train(tweets, context.settings)
        detector._fit(tweets, context)
        return detector

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        predictions = [Prediction([]) for _ in sentences]
        indices = [index for index, sentence in enumerate(sentences) if sentence.tokens]
        for start in range(0, len(indices), TWEETS_AT_ONCE):
            batch = indices[start : start + TWEETS_AT_ONCE]
            for index, prediction in zip(batch, self._predict([sentences[i] for i in batch]), strict=True):
                predictions[index] = prediction
        return predictions

    def _predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        findings = self._find([self.handles.reading(sentence) for sentence in sentences])
        settled = [self.handles.apply(s.tokens, found) for s, found in zip(sentences, findings, strict=True)]
        spans = [(s.tokens, place) for s, (_, chosen) in zip(sentences, settled, strict=True) for place in chosen]
        opinions = iter(self.typer.probabilities(spans))
        predictions = []
        for found, (candidates, chosen) in zip(findings, settled, strict=True):
            prediction = Prediction([], risk=sum(candidates.values()))
            for start, end in chosen:
                by_type = next(opinions)
                if found.type_scores is not None:
                    by_type = (by_type + 2 * softmax(found.type_scores[start:end].mean(axis=0))) / 3
                probability = min(candidates[start, end] * float(by_type.max()), 1.0)
                tag = self.typer.types[by_type.argmax()]
                prediction.spans.append(Span(tuple(range(start, end)), tag, probability=probability))
                prediction.risk += 1 - 2 * probability  # if right it is not missing; if not, it is also wrong
            predictions.append(prediction)
        return predictions

    def save(self, folder: Path) -> None:
        save_parts(folder, self.handles, self.typer)
        self._save(folder)

    @classmethod
    def load(cls, folder: Path) -> Self:
        detector = cls()
        detector.handles, detector.typer = load_part(folder, Handles), load_part(folder, Typer)
        detector._load(folder)
        return detector


def one_thread() -> Any:
    """The arrays are small: more BLAS threads would only spin, and starve the web process."""
    return threadpool_limits(1, "blas")


def trainable(examples: Sequence[Example]) -> list[Example]:
    """The tweets that are labelled in full, if they are enough to learn from."""
    tweets = [example for example in examples if example.complete and example.sentence.tokens]
    if len(tweets) < FEWEST_TWEETS:
        raise GoldsiftError(
            f"Too few labels to learn entities: training needs at least {FEWEST_TWEETS} labelled tweets "
            f"and has {len(tweets)}. Annotate or import more."
        )
    labels = labels_of(tweets)
    if labels.all() or not labels.any():
        lacking = "word outside an entity" if labels.any() else "entity"
        raise GoldsiftError(
            f"The labels have one class only: the {len(tweets)} labelled tweets hold no {lacking}. "
            "Annotate or import tweets that have both entities and other words."
        )
    return tweets


def labels_of(tweets: Sequence[Example]) -> np.ndarray:
    """Every token's index in LABELS, the tweets end to end."""
    return np.concatenate([encode(map(place_of, tweet.spans), len(tweet.sentence.tokens)) for tweet in tweets])


def _likeliest(candidates: Candidates) -> list[Place]:
    chosen: list[Place] = []
    for _, (start, end) in sorted((-p, place) for place, p in candidates.items() if p >= THRESHOLD):
        if all(end <= first or last <= start for first, last in chosen):
            chosen.append((start, end))
    return chosen
