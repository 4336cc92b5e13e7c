"""What the phrasal-verb detectors share: a lexicon, the choice of tags, and the step from probabilities to spans."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import orjson

from annotator.layers.phrasal_verbs.attachment import PREP
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import Match, describe
from annotator.layers.phrasal_verbs.rules import SCHEMES, default_tag
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span
from ml.detectors.base import Context, Detector, Example, Prediction
from ml.detectors.phrasal_verbs.instances import TAGS, Instance, listed, read
from ml.detectors.phrasal_verbs.lessons import Label, Lesson, known_phrases, require_enough, span_phrase

STATE = "verbs.json"


@dataclass
class Vocabulary:
    """The phrases that a detector looks for, and the tags that it gives them."""

    lexicon: Lexicon
    scheme: str
    tags: dict[str, str]  # the commonest for each of `_tag_keys`

    @classmethod
    def learn(cls, examples: Sequence[Example], context: Context) -> Self:
        scheme = context.settings.scheme
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            for span in example.spans:
                if span.tag in SCHEMES[scheme].tags:
                    label = describe(example.sentence, span.tokens).label
                    for key in _tag_keys(span_phrase(example.sentence, span), label):
                        counts[key][span.tag] += 1
        tags = {key: seen.most_common(1)[0][0] for key, seen in counts.items()}
        return cls(known_phrases(examples, context), scheme, tags)

    def span(self, match: Match, probability: float) -> Span:
        known = (self.tags[key] for key in _tag_keys(match.phrase, match.label) if key in self.tags)
        tag = next(known, default_tag(self.scheme, match.label))
        return Span(match.tokens, tag, phrase=match.phrase, probability=probability)

    def prediction(self, scored: Iterable[tuple[Match, float]], chosen: Iterable[tuple[Match, float]]) -> Prediction:
        scores = {match.tokens: probability for match, probability in scored}
        spans = sorted(self.span(match, probability) for match, probability in chosen)
        marked = {span.tokens for span in spans}
        return Prediction(spans, sum(1 - p if tokens in marked else p for tokens, p in scores.items()), scores)

    def save(self, folder: Path, **state: Any) -> None:
        own = {"lexicon": list(self.lexicon), "scheme": self.scheme, "tags": self.tags}
        (folder / STATE).write_bytes(orjson.dumps(own | state))

    @classmethod
    def load(cls, folder: Path) -> tuple[Self, dict[str, Any]]:
        """Also gives the state that the detector saved beside it."""
        state = orjson.loads((folder / STATE).read_bytes())
        return cls(Lexicon(state.pop("lexicon")), state.pop("scheme"), state.pop("tags")), state


def _tag_keys(phrase: str, label: str) -> tuple[str, ...]:
    """From the phrase to its particles alone. A preposition is kept apart from an adverb that is spelt alike."""
    kind = "prep" if label == PREP else "adverb"
    return f"{kind} {phrase}", f"any {phrase}", f"{kind} * {phrase.partition(' ')[2]}"


@dataclass
class VerbDetector(Detector):
    layer = PHRASAL_VERBS
    vocabulary: Vocabulary

    def instances(self, sentence: Sentence) -> list[Instance]:
        """As the paper's detectors see them: with tags and no tree."""
        return listed(read(sentence, TAGS, self.vocabulary.lexicon), self.vocabulary.lexicon)


def labelled_instances(taught: Sequence[Lesson], lexicon: Lexicon) -> list[tuple[Instance, Label]]:
    """The lexicon's decided instances, without trees. Raises GoldsiftError if they cannot train a detector."""
    labelled = [
        (instance, label)
        for lesson in taught
        for instance in listed(read(lesson.sentence, TAGS, lexicon), lexicon)
        if (label := lesson.label(instance))
    ]
    require_enough([label.positive for _, label in labelled])
    return labelled
