"""The stand-off form: a line for each sentence, with its labels and none of its text.

Phrases and normal forms would give words away, so they are sealed with a key that only the sentence itself yields.
"""

import hmac
from base64 import b64decode, b64encode
from hashlib import sha256, shake_256
from typing import Any

import orjson

from annotator.formats.records import Record
from annotator.layers.base import REST, Finding
from annotator.layers.catalogue import layers_of
from annotator.text.sentence import Sentence, span_as_json

FILE = "standoff.jsonl"
VERSION = 1
_CHECK_BYTES = 8


def _key(purpose: str, value: Any) -> bytes:
    return sha256(orjson.dumps([purpose, value])).digest()


def id_hash(sentence: Sentence) -> str:
    return _key("id", sentence.id)[:8].hex()


def tokens_hash(sentence: Sentence, kind: str) -> str:
    return _key(kind, sentence.tokens)[:12].hex()


def _masked(data: bytes, key: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(data, shake_256(key).digest(len(data)), strict=True))


def _check(plain: bytes, key: bytes) -> bytes:
    return hmac.digest(key, plain, "sha256")[:_CHECK_BYTES]


def _seal(value: Any, tokens: list[str]) -> str:
    key, plain = _key("seal", tokens), orjson.dumps(value)
    plain += b" " * (-len(plain) % 32)  # A length would hint at the word.
    check = _check(plain, key)
    return b64encode(check + _masked(plain, key + check)).decode()


def _unseal(sealed: str, tokens: list[str]) -> Any:
    key, data = _key("seal", tokens), b64decode(sealed)
    check = data[:_CHECK_BYTES]
    if _check(plain := _masked(data[_CHECK_BYTES:], key + check), key) != check:
        raise ValueError
    return orjson.loads(plain)


def to_line(record: Record, kind: str, source: int, place: int, split: str) -> bytes:
    """`source` is an index into the card's sources, and `place` counts that file's sentences from 1."""
    sentence = record.sentence
    spans = [(layer, span) for layer in record.findings for span in record.spans(layer)]
    line: dict[str, Any] = {"source": source, "place": place, "split": split}
    if sentence.has_own_id and sentence.id.isdecimal():
        line["tweet_id"] = sentence.id
    line |= {
        "id_hash": id_hash(sentence),
        "tokens_hash": tokens_hash(sentence, kind),
        "spans": [{"layer": layer} | span_as_json(span._replace(phrase="", normal=None)) for layer, span in spans],
        "undecided": [layer for layer in record.findings if not record.is_decided(layer)],
    }
    if any(span.phrase or span.normal is not None for _, span in spans):
        line["sealed"] = _seal([(span.phrase, span.normal) for _, span in spans], sentence.tokens)
    return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


def to_record(line: dict[str, Any], kind: str, position: int, sentence: Sentence) -> Record:
    """Undo `to_line`, given the sentence. Raises ValueError, TypeError or LookupError for a damaged line."""
    findings: dict[str, list[Finding]] = {layer.name: [] for layer in layers_of(kind)}
    sealed = _unseal(line["sealed"], sentence.tokens) if "sealed" in line else [("", None)] * len(line["spans"])
    for span, (phrase, normal) in zip(line["spans"], sealed, strict=True):
        tokens = tuple(span["tokens"])
        if not tokens or not all(index in range(len(sentence.tokens)) for index in tokens):
            raise ValueError
        finding = Finding(tokens, True, span["origin"], span["tag"], normal, span.get("probability"), phrase=phrase)
        findings[span["layer"]].append(finding)
    for layer in line["undecided"]:
        findings[layer].append(Finding(REST))
    return Record(position, sentence, findings)
