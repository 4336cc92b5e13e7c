"""The gap baseline of Komai, Shindo and Matsumoto (2015)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from annotator.layers.phrasal_verbs.lexicon import infer_separable
from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.phrasal_verbs.common import VerbDetector, Vocabulary, labelled_instances
from ml.detectors.phrasal_verbs.instances import Instance
from ml.detectors.phrasal_verbs.lessons import lessons


@dataclass
class GapBaseline(VerbDetector):
    """A separable verb is positive with a gap of at most one word, an inseparable one with no gap."""

    name = "gap"
    separable: dict[str, bool]
    rates: list[float]  # the share of positives in training among the instances that fail, and that pass

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        vocabulary = Vocabulary.learn(examples, context)
        labelled = labelled_instances(lessons(examples, vocabulary.lexicon), vocabulary.lexicon)
        seen = Counter((instance.match.phrase, bool(instance.gap)) for instance, label in labelled if label.positive)
        separable = {
            phrase: infer_separable(phrase, seen[phrase, False], seen[phrase, True]) for phrase in vocabulary.lexicon
        }
        separable |= {phrase: given for phrase, given in context.lexicon.items() if given is not None}
        detector = cls(vocabulary, separable, [])
        outcomes = Counter((detector.passes(instance), label.positive) for instance, label in labelled)
        for passed in (False, True):
            detector.rates.append((outcomes[passed, True] + 1) / (outcomes[passed, True] + outcomes[passed, False] + 2))
        return detector

    def passes(self, instance: Instance) -> bool:
        return len(instance.gap) <= self.separable[instance.match.phrase]

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        return [
            self.vocabulary.prediction(
                [(instance.match, self.rates[self.passes(instance)]) for instance in instances],
                [(instance.match, self.rates[True]) for instance in instances if self.passes(instance)],
            )
            for instances in map(self.instances, sentences)
        ]

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder, separable=self.separable, rates=self.rates)

    @classmethod
    def load(cls, folder: Path) -> Self:
        vocabulary, state = Vocabulary.load(folder)
        return cls(vocabulary, **state)
