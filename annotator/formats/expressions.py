"""Multiword expressions as treebanks label them, and which of them are phrasal verbs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.layers.phrasal_verbs.lexicon import PARTICLES
from annotator.layers.phrasal_verbs.matching import describe, particle_spelling, phrase_of, verb_of
from annotator.layers.phrasal_verbs.rules import default_tag
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span, Tokens

UNCATEGORISED_VERB = "PV"
PHRASAL_CATEGORIES = frozenset({"VPC", "VPC.full", "VPC.semi", "IVPC", "IVPC.full", "IVPC.semi", "IAV"})
VERBAL_CATEGORIES = PHRASAL_CATEGORIES | {"VID", "LVC.full", "LVC.cause", "IRV", "MVC", "LS.ICV"}


class Expression(NamedTuple):
    tokens: Tokens
    category: str  # without STREUSLE's prefix "V."; empty where the format has none


@dataclass
class Source:
    """A sentence as its file gave it, in the terms of CoNLL-U. Writers edit it and print it."""

    comments: list[str]
    rows: list[list[str]]  # ten cells each, ranges and empty nodes included
    expressions: list[Expression] = field(default_factory=list)
    supersenses: dict[int, list[str]] = field(default_factory=dict)  # by word, where they had columns of their own
    weak_expressions: list[Expression] = field(default_factory=list)  # likewise

    @property
    def words(self) -> list[list[str]]:
        return [row for row in self.rows if row[0].isdigit()]


def is_phrasal(sentence: Sentence, expression: Expression) -> bool:
    """Whether it has a phrasal verb's category and is a verb plus particles: "look after", but not "take care of"."""
    (tokens, category), syntax = expression, sentence.syntax
    if not syntax or len(tokens) < 2 or (category not in PHRASAL_CATEGORIES and category != UNCATEGORISED_VERB):
        return False
    verb = verb_of(sentence, tokens)
    return all(
        particle_spelling(sentence, index) in PARTICLES
        or syntax.upos[index] == "ADP"
        or syntax.xpos[index] in ("RP", "IN")
        for index in tokens
        if index != verb
    )


def set_labels(sentence: Sentence, expressions: Iterable[Expression]) -> None:
    """Marks the sentence as annotated in full, with those of the expressions that are phrasal verbs."""
    tags = {found.tokens: found.category for found in expressions if is_phrasal(sentence, found)}
    spans = [Span(tokens, tag, phrase=phrase_of(sentence, tokens)) for tokens, tag in sorted(tags.items())]
    sentence.labels[PHRASAL_VERBS] = spans


def current_expressions(sentence: Sentence, source: Source) -> list[Expression]:
    """The file's expressions in its order, with the sentence's phrasal verbs in place of the file's."""
    decided = {
        span.tokens: Expression(span.tokens, _category(sentence, span)) for span in sentence.labels[PHRASAL_VERBS]
    }
    expressions = []
    for expression in source.expressions:
        replaceable = expression.category in (*PHRASAL_CATEGORIES, UNCATEGORISED_VERB, "")
        if replaceable and expression.tokens in decided:
            expressions.append(decided.pop(expression.tokens))
        elif not is_phrasal(sentence, expression):
            expressions.append(expression)
    return expressions + sorted(decided.values())


def _category(sentence: Sentence, span: Span) -> str:
    return span.tag if span.tag in PHRASAL_CATEGORIES else default_tag("parseme", describe(sentence, span.tokens).label)
