"""The sentence or tweet, as every reader, writer, layer and detector sees it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

PHRASAL_VERBS, NONSTANDARD, ENTITIES = LAYERS = ("phrasal_verbs", "nonstandard", "entities")

Tokens = tuple[int, ...]
"""Indices of syntactic words, from 0, ascending."""


class Span(NamedTuple):
    """One answer in any layer: a gapped verb, a non-standard word or an entity."""

    tokens: Tokens
    tag: str
    normal: str | None = None  # a non-standard word's normal form; "" for the tail of a merge
    phrase: str = ""  # a phrasal verb's lexicon entry
    origin: str = ""
    probability: float | None = None


@dataclass(slots=True)
class Syntax:
    """A treebank's analysis. Each list but `phrases` has one entry a token, with "" or -1 where the file is silent."""

    kind: Literal["ud", "stanford", "brackets", "tags"]  # "tags" has no tree
    lemmas: list[str]
    upos: list[str]
    xpos: list[str]
    heads: list[int]  # token indices; -1 for a root
    relations: list[str]
    phrases: list[tuple[str, int, int, int]] = field(default_factory=list)  # label, start, end, parent (or -1)


@dataclass(slots=True)
class Sentence:
    """`labels` has a key for each layer that is decided in full, so an empty list means "nothing here"."""

    id: str
    document: str
    text: str
    tokens: list[str]
    offsets: list[tuple[int, int]]  # code points in `text`
    meta: dict[str, str] = field(default_factory=dict)
    syntax: Syntax | None = None  # tweets have none
    original: str = ""  # the source's own lines, from which writers restore what Goldsift does not edit
    format: str = ""  # how to read `original`
    has_own_id: bool = False  # whether `id` came from the source
    labels: dict[str, list[Span]] = field(default_factory=dict)


def span_as_json(span: Span) -> dict[str, Any]:
    """The fields that say something."""
    fields: dict[str, Any] = {"tokens": list(span.tokens), "tag": span.tag}
    if span.normal is not None:
        fields["normal"] = span.normal
    if span.phrase:
        fields["phrase"] = span.phrase
    if span.origin:
        fields["origin"] = span.origin
    if span.probability is not None:
        fields["probability"] = round(float(span.probability), 4)
    return fields


def spans_from_json(spans: list[dict[str, Any]]) -> list[Span]:
    return [Span(**fields)._replace(tokens=tuple(fields["tokens"])) for fields in spans]
