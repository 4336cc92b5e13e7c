"""The default detector: boosted trees and a small network over a word's spelling, context and history of labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example
from ml.detectors.nonstandard.common import Conventions, WordDetector, marks, read_json, trainable, write_json
from ml.detectors.nonstandard.history import OF_THE_WORD, History
from ml.detectors.nonstandard.kin import Kin
from ml.detectors.nonstandard.network import Network
from ml.detectors.nonstandard.patterns import Patterns
from ml.detectors.nonstandard.tweets import Tweets
from ml.detectors.trees import Trees, sigmoid

TREES: dict[str, Any] = {
    "max_iter": 300,
    "learning_rate": 0.05,
    "max_leaf_nodes": 14,
    "min_samples_leaf": 10,
    "l2_regularization": 10.0,
    "max_features": 0.1,
}
PRIOR_WEIGHT = 0.7  # in sightings of a word
EASY, EASY_STEP = -6, 6  # of the unmarked tokens whose guess is below these log odds, the models see one in so many
SETTLED = -9  # below this the guess stands: a standard word, often seen and never marked
HALF_TRUST = 100  # with this many marked words, the models and the guess weigh the same
CAUTION = 0.95  # unscaled, the models are surer than they are right
BATCH = 1000  # tweets


def _rows(tweets: Tweets, history: np.ndarray, likeness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The models' features, and a guess at the log odds from the prior and the word's own history alone."""
    prior, (marked, seen) = tweets.prior(), history.T
    guess = (marked[0] + PRIOR_WEIGHT * sigmoid(prior)) / (seen[0] + PRIOR_WEIGHT)
    context = [tweets.before(guess), tweets.after(guess), tweets.elsewhere(guess)]
    columns = [*tweets.evidence(), *(marked + 0.15) / (seen + 0.5), *seen, *likeness.T, prior, guess, *context]
    return np.array(columns, np.float32).T, np.log(guess / (1 - guess))


def _lessons(
    tweets: Tweets, marked: np.ndarray, history: np.ndarray, likeness: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rows, answers and weights. Most errors are on new words, so each recurring unknown word also poses as new."""
    rows, guess = _rows(tweets, history, likeness)
    easy = (guess < EASY) & (marked == 0)
    kept = ~easy | (easy.cumsum() % EASY_STEP == 1)
    recurring = (tweets["unknown"] > 0) & (history[:, 0, 1] > 0)
    forgotten = history.copy()
    forgotten[:, OF_THE_WORD] = 0
    return (
        np.concatenate([rows[kept], _rows(tweets, forgotten, likeness)[0][recurring]]),
        np.concatenate([marked[kept], marked[recurring]]),
        np.concatenate([np.where(easy, EASY_STEP, 1)[kept], 1 / np.bincount(tweets.type)[tweets.type[recurring]]]),
    )


@dataclass
class DefaultWords(WordDetector):
    name = "default"
    conventions: Conventions
    history: History
    patterns: Patterns
    kin: Kin
    trees: Trees
    network: Network
    trust: float  # the trees' and the network's share of the log odds; the guess has the rest

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        conventions = Conventions.learn(examples, context.settings)
        labelled = trainable(examples, conventions)
        tweets = Tweets([example.sentence for example in labelled])
        marked = np.array([mark for example in labelled for mark in marks(example)], int)
        history, counts = History.learn(tweets, marked)
        patterns, scores = Patterns.learn(tweets, marked)
        kin = Kin.learn(tweets, marked)
        lessons = _lessons(tweets, marked, counts, np.column_stack([scores, kin.evidence(tweets)]))
        trust = float(marked.sum() / (marked.sum() + HALF_TRUST))
        return cls(conventions, history, patterns, kin, Trees.train(*lessons, **TREES), Network.train(*lessons), trust)

    def probabilities(self, sentences: Sequence[Sentence]) -> Iterator[list[float]]:
        for start in range(0, len(sentences), BATCH):
            tweets = Tweets(sentences[start : start + BATCH])
            likeness = np.column_stack([self.patterns.evidence(tweets), self.kin.evidence(tweets)])
            rows, log_odds = _rows(tweets, self.history.evidence(tweets), likeness)
            unsure = log_odds > SETTLED
            learned = CAUTION * (self.trees.log_odds(rows[unsure]) + self.network.log_odds(rows[unsure])) / 2
            log_odds[unsure] += self.trust * (learned - log_odds[unsure])
            yield from (each.tolist() for each in np.split(sigmoid(log_odds), tweets.lengths.cumsum()[:-1]))

    def save(self, folder: Path) -> None:
        super().save(folder)
        learned = {"history": self.history.tables, "patterns": self.patterns.weights, "trust": self.trust}
        write_json(folder / "words.json", learned | {"kin": {"rates": self.kin.rates, "families": self.kin.families}})
        self.trees.save(folder / "trees.npz")
        self.network.save(folder / "network.npz")

    @classmethod
    def load(cls, folder: Path) -> Self:
        learned = read_json(folder / "words.json")
        evidence = History(learned["history"]), Patterns(learned["patterns"]), Kin(**learned["kin"])
        trees, network = Trees.load(folder / "trees.npz"), Network.load(folder / "network.npz")
        return cls(cls._load_conventions(folder), *evidence, trees, network, learned["trust"])
