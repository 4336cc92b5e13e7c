"""Phrasal verbs in wiktextract's JSON Lines, as kaikki.org publishes them."""

from collections.abc import Iterator
from typing import Any

from annotator.errors import InputError
from annotator.formats.entries import Skipped, entry
from annotator.formats.files import InputFile
from annotator.formats.json_records import json_records
from annotator.formats.wiktionary import is_phrasal_title
from annotator.layers.phrasal_verbs.lexicon import Entry

_CATEGORY = "English phrasal verbs"


def read(file: InputFile) -> Iterator[Entry | Skipped]:
    """Categories can be missing, so the word's shape decides too. A plain array of phrases is read as a list."""
    for line, record in json_records(file):
        match record:
            case str(phrase):
                yield entry(line, phrase)
            case {"word": str(word), "pos": "verb"} if " " in word and _is_english_lemma(record):
                if is_phrasal_title(word) or _is_categorised(record):
                    yield entry(line, word)
            case {"word": _} | {"title": _}:
                pass
            case _:
                raise InputError(file.name, "the record has no 'word', so this is not wiktextract's output", line)


def _list(record: Any, key: str) -> list[Any]:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, list) else []


def _is_english_lemma(record: dict[str, Any]) -> bool:
    senses = _list(record, "senses")
    inflected = bool(senses) and all(_list(sense, "form_of") or "form-of" in _list(sense, "tags") for sense in senses)
    return record.get("lang_code", record.get("lang")) in ("en", "English") and not inflected


def _is_categorised(record: dict[str, Any]) -> bool:
    categories = (category for part in [record, *_list(record, "senses")] for category in _list(part, "categories"))
    return any(str(each.get("name") if isinstance(each, dict) else each).startswith(_CATEGORY) for each in categories)
