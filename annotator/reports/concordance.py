"""Keyword-in-context lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import orjson
from django.db.models import Q, QuerySet

from annotator.errors import GoldsiftError
from annotator.formats.records import Record
from annotator.formats.spreadsheet import csv_lines
from annotator.layers.base import REST, TWEETS, Finding
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Item, Label
from annotator.reports.records import with_findings
from annotator.services import sentences
from annotator.text.sentence import Tokens

STATUSES = ("positive", "negative", "undecided", "disputed")
_DECISIONS = dict(zip(STATUSES, (True, False, None), strict=False))

Hit = tuple[int, Tokens]
"""A sentence's id, and the tokens of an instance or of the searched words."""


@dataclass(frozen=True)
class Search:
    layer: str
    phrase: str = ""
    word: str = ""  # one or more, in a row
    rule: int | None = None
    origin: str = ""
    annotator: str = ""
    status: str = ""
    document: str = ""
    meta: str = ""  # key=value

    @property
    def is_for_words(self) -> bool:
        """Words alone find every occurrence. With any filter on decisions, they narrow the sentences."""
        return bool(self.word) and not (self.phrase or self.rule or self.origin or self.annotator or self.status)


class Line(NamedTuple):
    record: Record
    finding: Finding
    is_instance: bool  # otherwise bare words, which stand as the rest of their sentence does

    @property
    def status(self) -> str:
        return {True: "positive", False: "negative", None: "undecided"}[self.finding.decision]

    def context(self) -> tuple[str, str, str]:
        """The text before the first token, from there to the last, and after it."""
        sentence, tokens = self.record.sentence, self.finding.tokens
        start, end = sentence.offsets[tokens[0]][0], sentence.offsets[tokens[-1]][1]
        return sentence.text[:start].rstrip(), sentence.text[start:end], sentence.text[end:].lstrip()

    def as_json(self) -> dict[str, Any]:
        finding, sentence = self.finding, self.record.sentence
        return {
            "position": self.record.position,
            "id": sentence.id,
            "document": sentence.document,
            **dict(zip(("left", "match", "right"), self.context(), strict=True)),
            "tokens": finding.tokens,
            "phrase": finding.phrase,
            "rule": finding.rule,
            "status": self.status,
            "origin": finding.origin,
            "tag": finding.tag if finding.decision else "",
            "normal": finding.normal,
        }


def find(corpus: Corpus, search: Search, most: int | None = None) -> Iterator[Hit]:
    """In corpus order."""
    if not search.is_for_words:
        return (
            _instances(corpus, search)
            .order_by("sentence_id", "id")
            .values_list("sentence_id", "tokens")[:most]
            .iterator()
        )
    rows = corpus.sentences.filter(
        _about_sentence(search, ""), fingerprint__isnull=LAYERS[search.layer].source_kind != TWEETS
    )
    return islice(_occurrences(rows.order_by("position").values_list("id", "tokens")[:most].iterator(), search), most)


def _occurrences(rows: Iterable[tuple[int, list[str]]], search: Search) -> Iterator[Hit]:
    words = search.word.lower().split()
    for sentence_id, tokens in rows:
        lowered = list(map(str.lower, tokens))
        for start, token in enumerate(lowered):
            if token == words[0] and lowered[start : start + len(words)] == words:
                yield sentence_id, tuple(range(start, start + len(words)))


def _about_sentence(search: Search, through: str) -> Q:
    """Tokens and metadata are stored as JSON text, so a match on their JSON is a match on whole values."""
    tests = Q(**{f"{through}document": search.document}) if search.document else Q()
    if words := search.word.split():
        # SQLite folds the case of ASCII letters only.
        spellings = {
            tuple(words),
            *(tuple(map(case, words)) for case in (str.lower, str.title, str.upper) if not search.word.isascii()),
        }
        tests &= Q(*((f"{through}tokens__icontains", _inner_json(each)) for each in spellings), _connector=Q.OR)
    if search.meta:
        key, equals, value = (part.strip() for part in search.meta.partition("="))
        if not equals:
            raise GoldsiftError(f"Write metadata as key=value, such as genre=news, not {search.meta!r}.")
        tests &= Q(**{f"{through}meta__icontains": _inner_json({key: value})})
    return tests


def _inner_json(value: Any) -> str:
    return orjson.dumps(value).decode()[1:-1]


def _instances(corpus: Corpus, search: Search) -> QuerySet[Any]:
    rows = corpus.instances.filter(_about_sentence(search, "sentence__"), layer=search.layer).exclude(tokens=REST)
    exact = {"phrase": " ".join(search.phrase.lower().split()), "rule": search.rule, "origin": search.origin}
    rows = rows.filter(**{field: value for field, value in exact.items() if value})
    if search.status in _DECISIONS:
        rows = rows.filter(decision=_DECISIONS[search.status])
    elif search.status:
        waiting = Item.objects.filter(corpus=corpus, layer=search.layer, purpose__in=Item.PURPOSES, state=Item.DISPUTED)
        rows = rows.filter(
            Q(decision=None) | Q(item_id__in=waiting.values("id")), sentence_id__in=waiting.values("sentence_id")
        )
    if search.annotator:
        theirs = Label.objects.filter(
            user__username=search.annotator, kind__in=[Label.ANSWER, Label.RULING], undone_by=None
        )
        rows = rows.filter(item_id__in=theirs.values("item_id"))
    return rows


def lines(hits: Iterable[Hit], search: Search) -> Iterator[Line]:
    hits = iter(hits)
    while batch := list(islice(hits, sentences.BATCH)):
        loaded = sentences.by_id({hit[0] for hit in batch}, syntax=False)
        records = {record.sentence_id: record for record in with_findings(loaded)}
        for sentence_id, tokens in batch:
            yield _line(records[sentence_id], tokens, search)


def _line(record: Record, tokens: Tokens, search: Search) -> Line:
    """Searched words show as the instance that holds them, a positive one before others."""
    findings = record.findings[search.layer]
    if search.is_for_words:
        holding = [finding for finding in findings if set(tokens) <= set(finding.tokens)]
    else:
        holding = [finding for finding in findings if finding.tokens == tokens]
    if holding:
        return Line(record, max(holding, key=lambda finding: (bool(finding.decision), finding.decision is None)), True)
    rest = next((finding for finding in findings if not finding.tokens), Finding(REST))
    return Line(record, Finding(tokens, rest.decision, rest.origin), False)


def as_csv(found: Iterable[Line]) -> Iterator[str]:
    header = "position id document left match right tokens phrase rule status origin tag normal"
    rows = ((line.as_json() | {"tokens": " ".join(map(str, line.finding.tokens))}).values() for line in found)
    return csv_lines(header.split(), map(list, rows))
