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
from ml.detectors.nonstandard.tweets import Tweets
from ml.detectors.trees import Trees, sigmoid

TREES = {"max_iter": 200, "learning_rate": 0.05, "max_leaf_nodes": 16, "l2_regularization": 3.0, "max_features": 0.3}
EASY_STEP = 6
HALF_TRUST = 100
BATCH = 2000  # tweets


def _rows(tweets: Tweets, history: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The trees' features, and the log odds from the prior and the word's own history alone."""
    prior = tweets.prior()
    seen = history[1]
    marked = history[0] * (seen + 0.5) - 0.15
    guess = (marked + 0.7 * sigmoid(prior)) / (seen + 0.7)
    context = [tweets.before(guess), tweets.after(guess), tweets.elsewhere(guess)]
    return np.array([*tweets.evidence(), *history, prior, guess, *context], np.float32).T, np.log(guess / (1 - guess))


@dataclass
class DefaultWords(WordDetector):
    name = "default"
    conventions: Conventions
    history: History
    trees: Trees
    trust: float  # the trees' share of the log odds, which grows with the labels

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        labelled = trainable(examples)
        tweets = Tweets([example.sentence for example in labelled])
        marked = np.array([mark for example in labelled for mark in marks(example)], int)
        history, evidence = History.learn(tweets, marked)
        rows, guess = _rows(tweets, evidence)
        easy = (guess < -6) & (marked == 0)
        kept = ~easy | (easy.cumsum() % EASY_STEP == 1)
        trees = Trees.train(rows[kept], marked[kept], np.where(easy, EASY_STEP, 1)[kept], **TREES)
        trust = marked.sum() / (marked.sum() + HALF_TRUST)
        return cls(Conventions.learn(examples, context.settings), history, trees, float(trust))

    def probabilities(self, sentences: Sequence[Sentence]) -> Iterator[list[float]]:
        for start in range(0, len(sentences), BATCH):
            tweets = Tweets(sentences[start : start + BATCH])
            rows, guess = _rows(tweets, self.history.evidence(tweets))
            probabilities = sigmoid(self.trust * self.trees.log_odds(rows) + (1 - self.trust) * guess)
            yield from (each.tolist() for each in np.split(probabilities, tweets.lengths.cumsum()[:-1]))

    def save(self, folder: Path) -> None:
        super().save(folder)
        write_json(folder / "history.json", {"tables": self.history.tables, "trust": self.trust})
        self.trees.save(folder / "trees.npz")

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved = read_json(folder / "history.json")
        trees = Trees.load(folder / "trees.npz")
        return cls(cls._load_conventions(folder), History(saved["tables"]), trees, saved["trust"])
