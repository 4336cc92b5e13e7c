"""Routing phrasal verbs: a probability for each instance, and the order in which to ask."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from annotator.layers.phrasal_verbs.rules import ACCEPT, ASK, REJECT, ROWS
from ml.routing.belief import Belief
from ml.routing.order import HEAD, USELESS, ranks
from ml.routing.stopping import Expected
from ml.routing.verb_instances import UNKNOWN, Instances

PRIOR = {ACCEPT: 2.0, ASK: -0.7, REJECT: -7.0}  # log odds, before any label
GAP_COST, LONG_GAP = 0.5, 7  # taken off for each word in the gap, unless the row accepts
PROBES = 2  # every row gets this many answers early, however sure its verdict seems
SAMPLE = 500  # instances that stand for the corpus while a batch is chosen
SHARED_WORTH = 0.7  # of what an answer teaches about other instances, against the error that it corrects itself
NO_QUESTION = -1


class Opinion:
    """What the rule table and the `lessons`, the corpus's labelled instances, say of some instances."""

    def __init__(self, instances: Instances, lessons: Instances, table: Mapping[int, str]) -> None:
        self.features, self.rules, self.unknown = instances.features, instances.rules, instances.answers == UNKNOWN
        self.answered = np.bincount(lessons.rules, minlength=max(ROWS) + 1)  # by row
        self.belief = Belief(lessons.features, _prior(lessons, table), lessons.answers)
        odds = _prior(instances, table) + self.features @ self.belief.weights
        self.probabilities = np.where(self.unknown, expit(odds), instances.answers)
        self.doubts = np.minimum(self.probabilities, 1 - self.probabilities)

    def expected(self) -> Expected:
        marked = self.probabilities >= 0.5
        return Expected(float(self.probabilities[marked].sum()), int(marked.sum()), float(self.probabilities.sum()))

    def ranks(self, questions: np.ndarray, head: int = HEAD) -> np.ndarray:
        """`questions` holds each instance's, or NO_QUESTION. A question's number is that of its first instance."""
        askable = np.flatnonzero(self.unknown & (questions != NO_QUESTION))
        errors = np.bincount(questions[askable], self.doubts[askable], len(questions))
        return ranks(errors, self._batch(questions, askable, head) if head and len(askable) else [])

    def _probes(self, askable: np.ndarray) -> list[int]:
        """The most doubtful instance of each row that has too few answers."""
        rows = (askable[self.rules[askable] == row] for row in ROWS if self.answered[row] < PROBES)
        probes = [int(row[self.doubts[row].argmax()]) for row in rows if len(row)]
        return sorted(probes, key=lambda probe: -self.doubts[probe])

    def _batch(self, questions: np.ndarray, askable: np.ndarray, size: int) -> list[int]:
        """Questions in turn, each the one that removes the most expected error once the earlier ones are answered."""
        probes = self._probes(askable)
        chances = _chances(self.doubts[askable], SAMPLE)
        chances[np.isin(askable, probes)] = 1
        drawn = np.random.default_rng(self.answered.sum()).random(len(askable)) < chances
        sample = askable[drawn]
        numbers, question_of = np.unique(questions[sample], return_inverse=True)
        covariance, doubts = self.belief.covariance(self.features[sample]), self.doubts[sample]
        precision = doubts * (1 - doubts)
        stakes = precision**2 / chances[drawn]  # how far a change of log odds moves the instances that one stands for
        first = np.searchsorted(numbers, questions[probes]).tolist()
        chosen: list[int] = []
        while len(chosen) < min(size, len(numbers)):
            taught = (stakes @ covariance**2) * precision / (1 + precision * covariance.diagonal())
            gains = np.bincount(question_of, doubts + SHARED_WORTH * taught)
            gains[chosen] = -1
            best = next((probe for probe in first if probe not in chosen), int(gains.argmax()))
            if gains[best] < USELESS and best not in first:
                break
            chosen.append(best)
            for index in np.flatnonzero(question_of == best):
                column = covariance[index].copy()
                covariance -= np.outer(column, column * precision[index] / (1 + precision[index] * column[index]))
                stakes[index] = 0
        return numbers[chosen].tolist()


def _prior(instances: Instances, table: Mapping[int, str]) -> np.ndarray:
    """Cues can make an accepted instance doubtful, but only answers overturn the table."""
    verdicts = np.array([0.0, *(PRIOR[table[row]] for row in ROWS)])[instances.rules]
    leaning = verdicts + instances.leanings
    return np.where(verdicts > 0, np.maximum(leaning, 0), leaning - GAP_COST * np.minimum(instances.gaps, LONG_GAP))


def _chances(weights: np.ndarray, total: int) -> np.ndarray:
    """Chances in proportion to the weights as far as 1 allows, which add up to about `total`."""
    chances = weights + 1e-12
    for _ in range(6):
        chances = np.minimum(1, chances * total / chances.sum())
    return chances
