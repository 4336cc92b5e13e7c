"""Tells a treebank's format from its content, and reads it."""

import re
from collections import Counter
from collections.abc import Iterator

from annotator.errors import GoldsiftError, InputError
from annotator.formats import brackets, conllu, conllulex, conllx, cupt, dimsum
from annotator.formats.conll import DEPREL, HEAD, UPOS
from annotator.formats.conll_sentences import STANFORD_RELATIONS
from annotator.formats.expressions import Source
from annotator.formats.files import InputFile
from annotator.text.penn import UNIVERSAL_TAGS
from annotator.text.sentence import Sentence

# Each has `read(file)` and `restore(sentence)`.
_FORMATS = {
    "brackets": brackets,
    "conllu": conllu,
    "conllx": conllx,
    "cupt": cupt,
    "conllulex": conllulex,
    "dimsum": dimsum,
}
TREEBANK_FORMATS = tuple(_FORMATS)

_BY_WIDTH = {len(cupt.COLUMNS): "cupt", len(conllulex.COLUMNS): "conllulex"}
_BY_SUFFIX = {f".{name}": name for name in _FORMATS} | dict.fromkeys((".mrg", ".ptb", ".parse"), "brackets")
_TREE = re.compile(r"\(\s*+(?:[A-Z][^\s()]*+)?\s*+\(\s*+[-A-Z(]")
_ROW = re.compile(r"(?m)^ *([0-9]+) *(\t.*)")
_NAMED_COLUMNS = re.compile(r"(?m)^#\s*global\.columns\s*=")
_ONLY_CONLLU = re.compile(r"(?m)^#\s*(sent_id|text)\s*=|^[0-9]+[-.][0-9]+\t")


def treebank_format(file: InputFile) -> str | None:
    """The format that the file's start shows, or failing that its suffix; None if it is no treebank."""
    head = "" if file.suffix == ".xlsx" else file.head()
    if (skipped := brackets.BETWEEN_TREES.match(head)) and _TREE.match(head, skipped.end()):
        return "brackets"
    if _NAMED_COLUMNS.search(head):
        return "cupt"
    return _table_format(head, file.suffix) or _BY_SUFFIX.get(file.suffix)


def _table_format(head: str, suffix: str) -> str | None:
    rows = [(id + rest).rstrip("\t ").split("\t") for id, rest in _ROW.findall(head)]
    if not rows or rows[0][0] not in ("1", "0"):
        return None
    width = Counter(map(len, rows)).most_common(1)[0][0]  # a damaged row must not hide the format
    rows = [row for row in rows if len(row) == width]
    if 6 <= width <= 9 and all(row[4] in ("O", "B", "I", "o", "b", "i", "") for row in rows):
        return "dimsum"
    if width < 10 or not any(row[HEAD].strip().isdigit() or row[HEAD] == "_" for row in rows):
        return None
    if width > 10:
        return _BY_WIDTH.get(width)
    if suffix in (".conllu", ".conllx"):
        return _BY_SUFFIX[suffix]
    universal = all(row[UPOS] in UNIVERSAL_TAGS and row[DEPREL] not in STANFORD_RELATIONS for row in rows)
    return "conllu" if universal or _ONLY_CONLLU.search(head) else "conllx"


def read_treebank(file: InputFile, format: str | None = None) -> Iterator[Sentence]:
    """The file's sentences, streamed. A fault raises InputError when the reading reaches it."""
    if format and format not in _FORMATS:
        raise GoldsiftError(f"{format!r} is not a treebank format; choose from {', '.join(_FORMATS)}")
    if not any(chunk.strip() for chunk in file.chunks()):
        raise InputError(file.name, "the file is empty")
    if not (format := format or treebank_format(file)):
        cause = "this is no treebank: it has neither bracketed trees nor CoNLL's ten tab-separated columns"
        raise InputError(file.name, f"{cause}. The formats are {', '.join(_FORMATS)}", 1)
    sentences = _FORMATS[format].read(file)
    if not (first := next(sentences, None)):
        raise InputError(file.name, "the file has no sentences")
    yield first
    yield from sentences


def restore(sentence: Sentence) -> Source:
    """What the sentence's file held, as comments, CoNLL-U's columns and expressions."""
    return _FORMATS[sentence.format if sentence.original else "brackets"].restore(sentence)
