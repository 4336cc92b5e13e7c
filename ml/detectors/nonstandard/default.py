"""The default detector: boosted trees over a word's spelling, its context and its history in the labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example
from ml.detectors.nonstandard.common import Conventions, WordDetector, marks, read_json, trainable, write_json
from ml.detectors.nonstandard.history import History
from ml.detectors.nonstandard.patterns import Patterns
from ml.detectors.nonstandard.tweets import Tweets
from ml.detectors.trees import Trees, sigmoid

TREES = {
    "max_iter": 300,
    "learning_rate": 0.05,
    "max_leaf_nodes": 12,
    "min_samples_leaf": 10,
    "l2_regularization": 6.0,
    "max_features": 0.15,
}
PRIOR_WEIGHT = 0.7  # in sightings of a word
EASY, EASY_STEP = -6, 6  # of the unmarked tokens whose guess is below these log odds, the trees see one in so many
HALF_TRUST = 100  # with this many marked words, the trees and the guess weigh the same
BATCH = 2000  # tweets


def _rows(tweets: Tweets, history: np.ndarray, patterns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The trees' features, and a guess at the log odds from the prior and the word's own history alone."""
    prior, (marked, seen) = tweets.prior(), history.T
    guess = (marked[0] + PRIOR_WEIGHT * sigmoid(prior)) / (seen[0] + PRIOR_WEIGHT)
    context = [tweets.before(guess), tweets.after(guess), tweets.elsewhere(guess)]
    columns = [*tweets.evidence(), *(marked + 0.15) / (seen + 0.5), *seen, patterns, prior, guess, *context]
    return np.array(columns, np.float32).T, np.log(guess / (1 - guess))


@dataclass
class DefaultWords(WordDetector):
    name = "default"
    conventions: Conventions
    history: History
    patterns: Patterns
    trees: Trees
    trust: float  # the trees' share of the log odds; the guess has the rest

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        conventions = Conventions.learn(examples, context.settings)
        labelled = trainable(examples, conventions)
        tweets = Tweets([example.sentence for example in labelled])
        marked = np.array([mark for example in labelled for mark in marks(example)], int)
        history, counts = History.learn(tweets, marked)
        patterns, scores = Patterns.learn(tweets, marked)
        rows, guess = _rows(tweets, counts, scores)
        easy = (guess < EASY) & (marked == 0)
        kept = ~easy | (easy.cumsum() % EASY_STEP == 1)
        trees = Trees.train(rows[kept], marked[kept], np.where(easy, EASY_STEP, 1)[kept], **TREES)
        return cls(conventions, history, patterns, trees, float(marked.sum() / (marked.sum() + HALF_TRUST)))

    def probabilities(self, sentences: Sequence[Sentence]) -> Iterator[list[float]]:
        for start in range(0, len(sentences), BATCH):
            tweets = Tweets(sentences[start : start + BATCH])
            rows, guess = _rows(tweets, self.history.evidence(tweets), self.patterns.evidence(tweets))
            probabilities = sigmoid(self.trust * self.trees.log_odds(rows) + (1 - self.trust) * guess)
            yield from (each.tolist() for each in np.split(probabilities, tweets.lengths.cumsum()[:-1]))

    def save(self, folder: Path) -> None:
        super().save(folder)
        learned = {"history": self.history.tables, "patterns": self.patterns.weights, "trust": self.trust}
        write_json(folder / "words.json", learned)
        self.trees.save(folder / "trees.npz")

    @classmethod
    def load(cls, folder: Path) -> Self:
        learned, trees = read_json(folder / "words.json"), Trees.load(folder / "trees.npz")
        history, patterns = History(learned["history"]), Patterns(learned["patterns"])
        return cls(cls._load_conventions(folder), history, patterns, trees, learned["trust"])
