"""What examples teach about instances: people's answers, and the rule table's word where people have given none."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotator.errors import GoldsiftError
from annotator.layers.phrasal_verbs.attachment import PRT
from annotator.layers.phrasal_verbs.lexicon import Lexicon, is_phrase
from annotator.layers.phrasal_verbs.matching import phrase_of
from annotator.layers.phrasal_verbs.rules import overlapping
from annotator.text.sentence import Sentence, Span, Tokens
from ml.detectors.base import Context, Example
from ml.detectors.phrasal_verbs.instances import TREE, Instance, listed_and_proposed, read
from ml.detectors.scoring import is_decided

FEWEST = 10
RULE_SENTENCES = 6000  # of those with only the rule table's word, a sample this large is used
RULE_WEIGHT = 0.3  # against 1 for a person's answer
TRUST_IN_ROW = 4.0  # in answers: more contrary answers than this overturn a row's verdict
TRUST_IN_PHRASE = 0.5  # and one overturns it for that phrase


class Label(NamedTuple):
    positive: bool
    weight: float = 1.0


class Lesson(NamedTuple):
    """A sentence's labels. `otherwise` holds for tokens that `labels` lacks, and None means unknown."""

    sentence: Sentence
    labels: dict[Tokens, Label | None]
    otherwise: Label | None

    def label(self, instance: Instance) -> Label | None:
        return self.labels.get(instance.match.tokens, self.otherwise)


def span_phrase(sentence: Sentence, span: Span) -> str:
    return span.phrase or phrase_of(sentence, span.tokens)


def known_phrases(examples: Sequence[Example], context: Context) -> Lexicon:
    """The corpus's candidates and the verbs marked in the examples."""
    seen = {span_phrase(example.sentence, span) for example in examples for span in example.spans}
    return Lexicon([*context.lexicon, *sorted(filter(is_phrase, seen))])


def lessons(examples: Sequence[Example], lexicon: Lexicon) -> list[Lesson]:
    by_rule = [example for example in examples if example.by_rule and not is_decided(example)]
    chosen = [*filter(is_decided, examples), *random.Random(0).sample(by_rule, min(len(by_rule), RULE_SENTENCES))]
    answered = [_answers(example) for example in chosen]
    if all(example.complete for example in chosen):
        return answered
    found = [listed_and_proposed(read(example.sentence, TREE, lexicon), lexicon) for example in chosen]
    amend = _amender(answered, found)
    for example, lesson, instances in zip(chosen, answered, found, strict=True):
        if not example.complete:
            for instance in instances:
                match = instance.match
                verdict = example.by_rule.get(match.tokens)
                if verdict is not None:
                    lesson.labels.setdefault(match.tokens, amend(instance, verdict))
                elif match.phrase in lexicon or match.label == PRT:
                    lesson.labels.setdefault(match.tokens, None)
    return answered


def _answers(example: Example) -> Lesson:
    """What is no candidate is weakly negative in an incomplete sentence, since no export would mark it."""
    labels: dict[Tokens, Label | None] = dict.fromkeys(example.negatives, Label(False))
    labels |= {span.tokens: Label(True) for span in example.spans}
    return Lesson(example.sentence, labels, Label(False, 1.0 if example.complete else RULE_WEIGHT))


def _amender(answered: list[Lesson], found: list[list[Instance]]) -> Callable[[Instance, bool], Label]:
    """Weakens or overturns a rule's verdict as far as people have contradicted it, in its row or for its phrase."""
    answers: dict[object, Counter[bool]] = defaultdict(Counter)
    for lesson, instances in zip(answered, found, strict=True):
        attached = overlapping(instance.match.tokens for instance in instances if instance.match.direct)
        contested = {tokens for group in attached if len(group) > 1 for tokens in group}  # these tell little of a row
        for instance in instances:
            match, label = instance.match, lesson.label(instance)
            if label and label.weight == 1 and match.tokens not in contested:
                answers[match.rule][label.positive] += 1
                answers[match.rule, match.phrase][label.positive] += 1

    def amend(instance: Instance, verdict: bool) -> Label:
        match, belief = instance.match, float(verdict)
        for key, trust in ((match.rule, TRUST_IN_ROW), ((match.rule, match.phrase), TRUST_IN_PHRASE)):
            belief = (answers[key][True] + trust * belief) / (answers[key].total() + trust)
        return Label(belief > 0.5, RULE_WEIGHT * (2 * belief - 1) ** 2)

    return amend


def require_enough(answers: Sequence[bool]) -> None:
    if len(answers) < FEWEST:
        raise GoldsiftError(
            f"Too few labels to learn phrasal verbs: training needs at least {FEWEST} decided instances "
            f"and has {len(answers)}. Annotate or import more."
        )
    if len(set(answers)) < 2:
        state, wanted = ("a phrasal verb", "rejected") if answers[0] else ("rejected", "accepted")
        raise GoldsiftError(
            f"The labels have one class only: every decided instance is {state}. "
            f"Annotate or import some that are {wanted}."
        )
