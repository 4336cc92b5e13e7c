"""Li and Liu's joint decoding: two models trained apart, decoded together over 3 word classes times 3 entity labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotator.layers.nonstandard.dictionary import WORD_CLASSES
from annotator.text.sentence import Sentence
from ml.detectors.entities.basic import EDGE, IMPOSSIBLE, BasicCrf, ngram, viterbi
from ml.detectors.entities.pipeline import Columns, PipelineCrf
from ml.detectors.nonstandard.three_way import ThreeWay

WORD_WEIGHT = 4.0  # of the word classes' score, against the entities'
OUTSIDE = len(WORD_CLASSES)  # the class of what lies beyond the tweet


@dataclass
class JointScores:
    """The parts of one tweet's score. Axes: t token, c class, y entity label; p and n are the previous and next."""

    own: np.ndarray  # t, c, y: the entity model's features, but for the bigrams of classes
    before: np.ndarray  # pc, c, y
    after: np.ndarray  # c, nc, y
    transitions: np.ndarray  # py, y
    classes: np.ndarray  # t, c: the word model's scores
    class_transitions: np.ndarray  # pc, c

    def decode(self) -> tuple[list[int], list[int]]:
        """The best classes and entity labels."""
        states = self.own + self.classes[:, :, None]
        states[0] += self.before[OUTSIDE, :OUTSIDE] + BasicCrf.opening
        states[-1] += self.after[:OUTSIDE, OUTSIDE]
        moves = (  # pc, py, c, y
            self.before[:OUTSIDE, None, :OUTSIDE, :]
            + self.after[:OUTSIDE, :OUTSIDE].transpose(0, 2, 1)[..., None]
            + self.transitions[None, :, None, :]
            + self.class_transitions[:, None, :, None]
        )
        path = viterbi(states[0].ravel(), moves.reshape(9, 9) + states[1:].reshape(-1, 1, 9))
        return [state // 3 for state in path], [state % 3 for state in path]

    def given(self, classes: list[int]) -> np.ndarray:
        """The entity model's state scores under these classes."""
        before, after = [OUTSIDE, *classes[:-1]], [*classes[1:], OUTSIDE]
        return self.own[range(len(classes)), classes] + self.before[before, classes] + self.after[classes, after]


class JointCrf(PipelineCrf):
    """The pipeline's CRF. N-grams of classes that reach past a neighbour keep the word model's own prediction."""

    name = "joint"

    def _scores(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return [scores.given(scores.decode()[0]) for scores in self.joint_scores(sentences)]

    def joint_scores(self, sentences: Sequence[Sentence]) -> Iterator[JointScores]:
        tweets = self.columns(sentences)
        for tweet, (classes, moves) in zip(tweets, self._class_scores(sentences, tweets), strict=True):
            own = np.stack([self.state_scores(tweet.of_class([c] * len(tweet.words))) for c in WORD_CLASSES], axis=1)
            own += self.state_scores(tweet.settled())[:, None]
            before, after = self._bigrams
            yield JointScores(own, before, after, self.transitions, WORD_WEIGHT * classes, WORD_WEIGHT * moves)

    @cached_property
    def _bigrams(self) -> list[np.ndarray]:
        names = [*WORD_CLASSES, EDGE[0]]
        return [
            self.state_scores([[ngram("L", first, [a, b])] for a in names for b in names]).reshape(4, 4, 3)
            for first in (-1, 0)
        ]

    def _class_scores(
        self, sentences: Sequence[Sentence], tweets: Sequence[Columns]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The three-way CRF's weights or, from any other detector, log probabilities with no transitions."""
        detector = self.nonstandard
        if isinstance(detector, ThreeWay):
            transitions = detector.transitions
            yield from ((detector.state_scores(tweet.tokens), transitions) for tweet in tweets)
            return
        for tweet, probabilities in zip(tweets, detector.probabilities(sentences), strict=True):
            ill = np.array(probabilities) * [not detector.conventions.is_standard(word) for word in tweet.words]
            listed = np.array(tweet.listed) == "IV"
            shares = np.stack([(1 - ill) * listed, (1 - ill) * ~listed, ill], axis=1)
            yield np.log(shares, out=np.full(shares.shape, IMPOSSIBLE), where=shares > 0), np.zeros((3, 3))
