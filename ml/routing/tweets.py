"""Routing whole tweets: the default detector's reading of each, and the order in which to ask."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from annotator.errors import GoldsiftError
from annotator.layers.catalogue import LAYERS
from annotator.layers.settings import Settings
from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Detector, Example, Prediction
from ml.detectors.catalogue import detector_class
from ml.routing.order import HEAD, ranks

Reader = Callable[[Sequence[Sentence]], list[Prediction]]

GUESS_PROBABILITY = 0.7  # of a span that the layer suggests without a model
MISSED_PER_TOKEN = 0.02
SHORTLIST = 3 * HEAD  # the riskiest tweets, from which the head is chosen
ALIKE = 0.3  # the share of their words that unrelated tweets may have in common


def learn(layer: str, examples: Sequence[Example], context: Context) -> Detector | None:
    """The default detector, if the labels can train it."""
    try:
        return detector_class(layer).train(examples, context)
    except GoldsiftError:
        return None


def reader(layer: str, detector: Detector | None, settings: Settings) -> Reader:
    return detector.predict if detector else partial(_first_guesses, layer, settings)


def _first_guesses(layer: str, settings: Settings, tweets: Sequence[Sentence]) -> list[Prediction]:
    predictions = []
    for tweet in tweets:
        spans = LAYERS[layer].suggest(tweet.tokens, settings) or []
        risk = (1 - GUESS_PROBABILITY) * len(spans) + MISSED_PER_TOKEN * len(tweet.tokens)
        predictions.append(Prediction([span._replace(probability=GUESS_PROBABILITY) for span in spans], risk))
    return predictions


def tweet_ranks(tokens: Sequence[Sequence[str]], risks: Sequence[float], head: int = HEAD) -> np.ndarray:
    """The riskiest first, except that a tweet which is much like an earlier one gives way."""
    errors = np.array(risks, float)
    shortlist = np.argsort(-errors, kind="stable")[:SHORTLIST]
    bags = [{token.lower() for token in tokens[index] if token.isalpha()} for index in shortlist]
    novelty = np.ones(len(shortlist))
    chosen: list[int] = []
    for _ in range(min(head, len(shortlist))):
        gains = errors[shortlist] * novelty
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        shared = np.array([len(bag & bags[best]) / (len(bag | bags[best]) or 1) for bag in bags])
        novelty = np.minimum(novelty, (1 - shared) / (1 - ALIKE))
    return ranks(errors, shortlist[chosen].tolist())


def expected_f(marked: int, risk: float) -> float:
    """The detector's own guess at the corpus's F, from all marked spans and the expected errors. Not calibrated."""
    return max(0.0, 1 - risk / (2 * marked)) if marked else float(not risk)
