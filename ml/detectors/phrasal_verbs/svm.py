"""The support vector machine of Komai, Shindo and Matsumoto (2015): one binary decision an instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import tanh
from pathlib import Path
from typing import Self

from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.phrasal_verbs.common import VerbDetector, Vocabulary, labelled_instances
from ml.detectors.phrasal_verbs.instances import Instance
from ml.detectors.phrasal_verbs.lessons import lessons


def paper_features(instance: Instance) -> list[str]:
    """The verb with its particles' tags, the particles with their tags, the phrase, and three views of the gap."""
    tags, gap = instance.text.tags, instance.gap
    verb, *words = instance.match.phrase.split()
    particle_tags = [tags[index] for index in instance.match.tokens[1:]]
    return [
        " ".join(["v.p", verb, *particle_tags]),
        " ".join(["w.p", *map("/".join, zip(words, particle_tags, strict=True))]),
        " ".join(["v.w", verb, *words]),
        f"l=0 {not gap}",
        f"l/3 {len(gap) // 3}",
        *sorted({f"gap {tags[index]}" for index in gap}),
    ]


@dataclass
class PaperSvm(VerbDetector):
    name = "svm"
    weights: dict[str, float]
    bias: float

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.svm import LinearSVC

        vocabulary = Vocabulary.learn(examples, context)
        taught = lessons(examples, vocabulary.lexicon)
        instances, labels = zip(*labelled_instances(taught, vocabulary.lexicon), strict=True)
        columns = CountVectorizer(analyzer=paper_features)
        answers, weights = zip(*labels, strict=True)
        model = LinearSVC(random_state=0).fit(columns.fit_transform(instances), answers, weights)
        named = zip(columns.get_feature_names_out(), model.coef_[0].tolist(), strict=True)
        return cls(vocabulary, dict(named), model.intercept_.item())

    def probability(self, instance: Instance) -> float:
        """A fixed squashing of the margin: it ranks instances, but is not calibrated."""
        margin = self.bias + sum(self.weights.get(name, 0.0) for name in paper_features(instance))
        return 0.5 + 0.5 * tanh(1.5 * margin)

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        scored = ([(one.match, self.probability(one)) for one in self.instances(sentence)] for sentence in sentences)
        return [self.vocabulary.prediction(pairs, [pair for pair in pairs if pair[1] > 0.5]) for pairs in scored]

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder, weights=self.weights, bias=self.bias)

    @classmethod
    def load(cls, folder: Path) -> Self:
        vocabulary, state = Vocabulary.load(folder)
        return cls(vocabulary, **state)
