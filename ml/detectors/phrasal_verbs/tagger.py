"""The gappy tagger of Schneider et al. (2014): a sequence model over O o B b I i, where lower case is inside a gap."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from annotator.layers.phrasal_verbs.lexicon import PARTICLES
from annotator.layers.phrasal_verbs.matching import describe
from annotator.text.lemmas import is_verb, verb_lemmas
from annotator.text.sentence import Sentence, Tokens
from ml.detectors import words as english
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.crf import Crf
from ml.detectors.phrasal_verbs.common import VerbDetector, Vocabulary
from ml.detectors.phrasal_verbs.instances import TAGS, Instance, Text, listed, read
from ml.detectors.phrasal_verbs.lessons import lessons, require_enough

MODEL = "tagger.crfsuite"
LONGEST_GAP = 5  # for a lexicon match to be a feature
_OUTER, _INNER = re.compile("B[obiI]*I"), re.compile("bi+")


def encode(length: int, spans: Iterable[Tokens]) -> str:
    """Leaves out what the tags cannot say: a span that shares a word with an earlier one, or crosses it."""
    tags = ["O"] * length
    for span in sorted(spans, key=lambda span: (span[0], -len(span))):
        first, end = span[0], span[-1] + 1
        if set(tags[first:end]) == {"O"}:
            tags[first:end] = ["B", *("I" if index in span else "o" for index in range(first + 1, end))]
        elif set(tags[first:end]) == {"o"} and end - first == len(span):
            tags[first:end] = "b" + "i" * (len(span) - 1)
    return "".join(tags)


def decode(tags: str) -> list[Tokens]:
    """Ignores ill-formed stretches, such as a B that no I follows."""
    outer = [tuple(i for i in range(*found.span()) if tags[i].isupper()) for found in _OUTER.finditer(tags)]
    return sorted([*outer, *(tuple(range(*found.span())) for found in _INNER.finditer(tags))])


def token_features(text: Text, instances: list[Instance]) -> list[list[str]]:
    """Words, lemmas and tags in a window of two, affixes, shape, clusters, verb pairs and lexicon matches."""
    verbs = [is_verb(text.syntax, index) for index in range(len(text.words))]
    lemmas = [verb_lemmas(text.sentence, i)[0] if verbs[i] else word for i, word in enumerate(text.words)]
    columns = {"l": ["<", "<", *lemmas, ">", ">"], "p": ["<", "<", *text.tags, ">", ">"]}
    features = []
    for index, (token, word, tag) in enumerate(zip(text.sentence.tokens, text.words, text.tags, strict=True)):
        own = ["bias", f"w {word}", f"w.p {word} {tag}", f"shape {english.shape(token)} {index == 0}"]
        own += [f"prefix {word[:3]}", f"suffix {word[-3:]}", f"cluster {english.cluster(word)}"]
        for name, column in columns.items():
            own += [f"{name}{offset} {column[index + offset]}" for offset in range(5)]
            own += [f"{name}{offset}+ {column[index + offset]} {column[index + offset + 1]}" for offset in range(4)]
        if word in PARTICLES:
            own += [f"pair {lemmas[verb]} {word}" for verb in range(max(0, index - 3), index) if verbs[verb]]
        features.append(own)
    for instance in instances:
        match, gap = instance.match, instance.gap
        if len(gap) <= LONGEST_GAP:
            kind = f"{min(len(gap), 3)} {text.tags[match.tokens[-1]]}"
            for index in range(match.tokens[0], match.tokens[-1] + 1):
                role = "o" if index in gap else "B" if index == match.tokens[0] else "I"
                features[index] += [f"match {role} {kind}", f"match {role} {match.phrase} {bool(gap)}"]
    return features


@dataclass
class GappyTagger(VerbDetector):
    name = "tagger"
    crf: Crf

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        """Learns from the sentences in which people or rules have decided every instance."""
        vocabulary = Vocabulary.learn(examples, context)
        sequences, answers = [], []
        for lesson in lessons(examples, vocabulary.lexicon):
            text = read(lesson.sentence, TAGS, vocabulary.lexicon)
            instances = listed(text, vocabulary.lexicon)
            labels = [label for label in map(lesson.label, instances) if label]
            if len(labels) == len(instances):
                answers += [label.positive for label in labels]
                spans = [tokens for tokens, label in lesson.labels.items() if label and label.positive]
                sequences.append((token_features(text, instances), list(encode(len(text.words), spans))))
        require_enough(answers)
        return cls(vocabulary, Crf.train(sequences, c2=0.3, iterations=50))

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        return [self._prediction(read(sentence, TAGS, self.vocabulary.lexicon)) for sentence in sentences]

    def _prediction(self, text: Text) -> Prediction:
        """A span's probability is that of its least likely tag."""
        instances = listed(text, self.vocabulary.lexicon)
        features = token_features(text, instances)
        found = decode("".join(self.crf.tag(features)))
        matches = {tokens: describe(text.sentence, tokens) for tokens in found}
        matches |= {instance.match.tokens: instance.match for instance in instances}
        if not matches:
            return Prediction([])
        marginals = self.crf.marginals(features)
        begins, goes_on = (marginals[:, [tag in kind for tag in self.crf.labels]].sum(axis=1) for kind in ("Bb", "Ii"))
        scored = {
            tokens: (match, float(min(1, begins[tokens[0]], *goes_on[list(tokens[1:])])))
            for tokens, match in matches.items()
        }
        return self.vocabulary.prediction(scored.values(), [scored[tokens] for tokens in found])

    def save(self, folder: Path) -> None:
        self.vocabulary.save(folder)
        self.crf.save(folder / MODEL)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(Vocabulary.load(folder)[0], Crf.load(folder / MODEL))
