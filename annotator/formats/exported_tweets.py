"""Goldsift's own jsonl export, read back with its tokens and the spans of its decided layers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from annotator import limits
from annotator.errors import InputError
from annotator.formats.files import InputFile
from annotator.formats.json_records import json_records
from annotator.formats.posts import is_row_number, storable
from annotator.layers.nonstandard import TAG
from annotator.text.sentence import ENTITIES, NONSTANDARD, PHRASAL_VERBS, Sentence, Span

_LAYERS = (NONSTANDARD, ENTITIES)


def is_export(file: InputFile) -> bool:
    _, record = next(json_records(file), (0, None))
    return isinstance(record, dict) and {"tokens", "offsets", "spans", "undecided"} <= record.keys()


def read(file: InputFile) -> Iterator[Sentence]:
    for count, (line, record) in enumerate(json_records(file), 1):
        try:
            sentence = _sentence(record)
        except ValueError as error:
            raise InputError(file.name, str(error), line) from None
        sentence.has_own_id = sentence.id.isdigit() and not is_row_number(sentence.id)
        sentence.id, sentence.document = sentence.id or f"{file.stem}-{count}", sentence.document or file.stem
        yield sentence


def _sentence(record: Any) -> Sentence:
    match record:
        case {
            "text": str(text),
            "tokens": list(tokens),
            "offsets": list(pairs),
            "spans": list(spans),
            "undecided": list(open_layers),
        }:
            offsets = _offsets(text, tokens, pairs)
        case _:
            raise ValueError("the record needs text, and lists of tokens, offsets, spans and undecided layers")
    found = [_span(span, len(tokens)) for span in spans]
    if PHRASAL_VERBS in open_layers or any(layer == PHRASAL_VERBS for layer, _ in found):
        raise ValueError("this is the export of a treebank, not of tweets; import its cupt or conllu export instead")
    text, meta = storable(text), record.get("meta")
    return Sentence(
        id=storable(str(record.get("id") or "")),
        document=storable(str(record.get("document") or "")),
        text=text,
        tokens=[text[start:end] for start, end in offsets],
        offsets=offsets,
        meta={storable(key): storable(str(value)) for key, value in meta.items()} if isinstance(meta, dict) else {},
        labels={layer: [span for its, span in found if its == layer] for layer in _LAYERS if layer not in open_layers},
    )


def _ascending(values: Any, below: int) -> bool:
    whole = isinstance(values, list) and bool(values) and all(type(value) is int for value in values)
    return whole and all(a < b for a, b in pairwise([-1, *values, below]))


def _offsets(text: str, tokens: list[Any], pairs: list[Any]) -> list[tuple[int, int]]:
    if not 0 < len(tokens) <= limits.SENTENCE_TOKENS or len(tokens) != len(pairs):
        raise ValueError(f"the record needs 1 to {limits.SENTENCE_TOKENS:,} tokens, each with its offsets")
    end = 0
    for token, pair in zip(tokens, pairs, strict=True):
        if not _ascending(pair, len(text) + 1) or len(pair) != 2 or pair[0] < end or text[slice(*pair)] != token:
            raise ValueError(f"the token {token!r:.60} is not the text at its offsets {pair!r:.60}")
        if not _fits_a_cell(token):
            raise ValueError(f"the token {token!r:.60} is blank or holds a tab or a line break")
        end = pair[1]
    return [(start, end) for start, end in pairs]


def _fits_a_cell(text: str) -> bool:
    return bool(text.strip()) and not any(mark in text for mark in "\t\n\r")


def _span(span: Any, length: int) -> tuple[str, Span]:
    match span:
        case {"layer": str(layer), "tokens": tokens, "tag": str(tag)} if _ascending(tokens, length) and _fits_a_cell(
            tag
        ):
            normal = span.get("normal")
            if layer == NONSTANDARD:
                return layer, Span(tuple(tokens), TAG, storable(normal) if isinstance(normal, str) else None)
            if layer in (ENTITIES, PHRASAL_VERBS):
                return layer, Span(tuple(tokens), storable(tag))
    raise ValueError(f"a span needs a known layer, a tag and ascending tokens from 0 to {length - 1}: {span!r:.120}")
