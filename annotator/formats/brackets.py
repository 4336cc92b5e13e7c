"""Penn Treebank brackets, OntoNotes' included. A tree ends where its brackets balance; lines mean nothing."""

import re
import unicodedata
from collections.abc import Iterator

from annotator import limits
from annotator.errors import InputError
from annotator.formats.expressions import Source
from annotator.formats.files import InputFile
from annotator.text.offsets import spaced_text
from annotator.text.penn import unescape
from annotator.text.sentence import Sentence, Syntax

BETWEEN_TREES = re.compile(r"(?:[\s\ufeff]+|(?:\*x\*|#|%%|;;|<).*)*+")  # banners, comments and markup
_PIECE = re.compile(r"\(\s*+([^\s()]*+)(?:\s++([^\s()]++)\s*+\))?|(\))|[^\s()]+", re.ASCII)
_ROOTS = ("", "ROOT", "TOP")
_NEVER_CLOSED = "the tree that opens on this line is never closed"


class _Fault(Exception):
    def __init__(self, position: int, cause: str) -> None:
        self.position, self.cause = position, cause


def read(file: InputFile) -> Iterator[Sentence]:
    chunks, text, start, lines_before, number = file.chunks(), "", 0, 0, 0
    while True:
        if len(text) - start < limits.SENTENCE_CHARACTERS and (more := _take(chunks)):  # the longest tree must fit
            lines_before += text.count("\n", 0, start)
            text, start = text[start:] + more, 0
        if (skipped := BETWEEN_TREES.match(text, start)) and skipped.end() > start:
            start = skipped.end()
            continue
        if start == len(text):
            return
        try:
            words, tags, phrases, end = _tree(text, start)
        except _Fault as fault:
            raise InputError(file.name, fault.cause, lines_before + text.count("\n", 0, fault.position) + 1) from None
        if count := len(words):  # a tree may hold nothing but a trace
            number += 1
            syntax = Syntax("brackets", [""] * count, [""] * count, tags, [-1] * count, [""] * count, phrases)
            spaced, offsets = spaced_text(words)
            yield Sentence(
                f"{file.stem}-{number}", file.stem, spaced, words, offsets, {}, syntax, text[start:end], "brackets"
            )
        start = end


def _take(chunks: Iterator[str]) -> str:
    """Enough further text for two trees of the greatest size."""
    taken, size = [], 0
    while size < 2 * limits.SENTENCE_CHARACTERS and (chunk := next(chunks, "")):
        taken.append(chunk)
        size += len(chunk)
    return unicodedata.normalize("NFC", "".join(taken))


def _tree(text: str, start: int) -> tuple[list[str], list[str], list[tuple[str, int, int, int]], int]:
    """The words, tags and phrases of the tree at `start`, without traces and the phrases they leave empty; its end."""
    if text[start] != "(":
        what = "a closing bracket has no opening one" if text[start] == ")" else "there is text outside any tree"
        raise _Fault(start, what)
    words: list[str] = []
    tags: list[str] = []
    phrases: list[tuple[str, int, int, int]] = []
    current, depth = -1, 0
    for piece in _PIECE.finditer(text, start, start + limits.SENTENCE_CHARACTERS):
        label, word, closing = piece.groups()
        if word:
            if label != "-NONE-":
                words.append(unescape(word.strip() or "_"))
                tags.append(label)
                if len(words) > limits.SENTENCE_TOKENS:
                    raise _Fault(start, f"{_NEVER_CLOSED}, or has over {limits.SENTENCE_TOKENS:,} words")
        elif closing:
            label, first, _, parent = phrases[current]
            if first == len(words):
                del phrases[current:]
            else:
                phrases[current] = (label, first, len(words), parent)
            current, depth = parent, depth - 1
        elif label is None:
            if text.find(")", piece.end()) < 0:
                break
            cause = f"{piece[0][:30]!r} has no part-of-speech tag; each word needs one, as in (NN dog)"
            raise _Fault(piece.start(), cause)
        elif words and label in _ROOTS:
            break  # the next tree has begun
        else:
            phrases.append((label or "ROOT", len(words), 0, current))
            current, depth = len(phrases) - 1, depth + 1
            if depth > limits.BRACKET_DEPTH:
                raise _Fault(start, f"the tree that opens on this line is over {limits.BRACKET_DEPTH} brackets deep")
        if not depth:
            return words, tags, phrases, piece.end()
    raise _Fault(start, _NEVER_CLOSED)


def restore(sentence: Sentence) -> Source:
    """Words and tags. CoNLL has no place for phrases."""
    assert sentence.syntax
    tagged = enumerate(zip(sentence.tokens, sentence.syntax.xpos, strict=True), 1)
    return Source([], [[str(number), word, "_", "_", tag or "_", *"_____"] for number, (word, tag) in tagged])
