"""The default phrasal-verb detector: one classifier for trees, one for tagged text and one for raw text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from annotator.errors import GoldsiftError
from annotator.layers.phrasal_verbs.matching import Match
from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.phrasal_verbs.classifier import INNER_FOLDS, Batch, Classifier
from ml.detectors.phrasal_verbs.common import VerbDetector, Vocabulary, labelled_instances
from ml.detectors.phrasal_verbs.features import features, usage
from ml.detectors.phrasal_verbs.instances import VIEWS, Instance, best_view, listed_and_proposed, read
from ml.detectors.phrasal_verbs.lessons import Label, Lesson, lessons, require_enough

SENTENCES_AT_ONCE = 2000
LEAST_SHARE = 0.25  # where fewer training sentences allow a view, a poorer one that has learnt from all serves better
THRESHOLD = 0.4  # F gains from any span whose probability is over half of F


@dataclass
class DefaultVerbs(VerbDetector):
    name = "default"
    listed: frozenset[str]  # the corpus's own candidates, without those that only the examples gave
    classifiers: dict[str, Classifier] = field(default_factory=dict)  # by view

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        return cls(Vocabulary.learn(examples, context), frozenset(context.lexicon)).fit(examples)

    def fit(self, examples: Sequence[Example]) -> Self:
        taught = lessons(examples, self.vocabulary.lexicon)
        labelled_instances(taught, self.vocabulary.lexicon)  # proposals alone must not pass for labels
        for view in VIEWS:
            usable = [lesson for lesson in taught if VIEWS.index(best_view(lesson.sentence)) <= VIEWS.index(view)]
            try:
                if len(usable) >= LEAST_SHARE * len(taught):
                    self.classifiers[view] = self._learn(usable, view)
            except GoldsiftError:
                if view == VIEWS[-1] and not self.classifiers:
                    raise
        return self

    def _learn(self, taught: list[Lesson], view: str) -> Classifier:
        found = [self._instances(lesson.sentence, view) for lesson in taught]
        labels = [
            lesson.label(instance) or Label(False, 0.0)
            for lesson, instances in zip(taught, found, strict=True)
            for instance in instances
        ]
        require_enough([label.positive for label in labels if label.weight])
        batch = self._batch(found)
        answers, weights = map(np.array, zip(*labels, strict=True))
        return Classifier.train(batch, answers, weights, _inner_folds(taught)[batch.sentences])

    def _instances(self, sentence: Sentence, view: str) -> list[Instance]:
        return listed_and_proposed(read(sentence, view, self.vocabulary.lexicon), self.vocabulary.lexicon)

    def _batch(self, found: list[list[Instance]]) -> Batch:
        flat = [instance for instances in found for instance in instances]
        return Batch(
            [instance.match for instance in flat],
            [features(one, instances, self.listed) + usage(one) for instances in found for one in instances],
            [number for number, instances in enumerate(found) for _ in instances],
            self.vectors(flat),
        )

    def vectors(self, instances: Sequence[Instance]) -> np.ndarray:
        """Dense features for each instance. The default has none."""
        return np.empty((len(instances), 0))

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        predictions = [Prediction([]) for _ in sentences]
        views = [self._view(sentence) for sentence in sentences]
        for view, classifier in self.classifiers.items():
            numbers = (number for number, own in enumerate(views) if own == view)
            while some := list(islice(numbers, SENTENCES_AT_ONCE)):
                found = [self._instances(sentences[number], view) for number in some]
                if any(found):
                    batch = self._batch(found)
                    pairs = zip(batch.matches, classifier.probabilities(batch).tolist(), strict=True)
                    for number, instances in zip(some, found, strict=True):
                        scored = list(islice(pairs, len(instances)))
                        predictions[number] = self.vocabulary.prediction(scored, winners(scored))
        return predictions

    def _view(self, sentence: Sentence) -> str:
        """The richest view that the sentence allows and a classifier has learnt, or else the poorest learnt."""
        allowed = VIEWS[VIEWS.index(best_view(sentence)) :]
        return next((view for view in allowed if view in self.classifiers), list(self.classifiers)[-1])

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder, listed=sorted(self.listed), views=list(self.classifiers))
        for view, classifier in self.classifiers.items():
            classifier.save(folder, view)

    @classmethod
    def load(cls, folder: Path) -> Self:
        vocabulary, state = Vocabulary.load(folder)
        return cls(vocabulary, frozenset(state["listed"]), {v: Classifier.load(folder, v) for v in state["views"]})


def winners(scored: Iterable[tuple[Match, float]]) -> list[tuple[Match, float]]:
    """The likely instances, but only the likeliest for a particle. A verb may serve twice: "check in and out"."""
    chosen: list[tuple[Match, float]] = []
    taken: set[int] = set()
    for match, probability in sorted(scored, key=lambda pair: -pair[1]):
        if probability > THRESHOLD and taken.isdisjoint(match.tokens[1:]):
            taken.update(match.tokens[1:])
            chosen.append((match, probability))
    return chosen


def _inner_folds(taught: Sequence[Lesson]) -> np.ndarray:
    """By document where there are enough, since a document repeats its verbs."""
    documents, numbers = np.unique([lesson.sentence.document for lesson in taught], return_inverse=True)
    return (numbers if len(documents) >= 4 * INNER_FOLDS else np.arange(len(taught))) % INNER_FOLDS
