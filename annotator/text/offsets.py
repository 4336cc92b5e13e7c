"""Where a treebank's words stand in the text of their sentence."""

from collections.abc import Iterable
from typing import NamedTuple

Offsets = list[tuple[int, int]]


class Surface(NamedTuple):
    """A token as printed, such as "didn't", with its syntactic words."""

    form: str
    words: list[str]
    space_after: bool = True


def plain_offsets(text: str, words: list[str]) -> Offsets | None:
    """The offsets in the usual case, where the text is the words with or without spaces between them."""
    if "".join(words) != text.replace(" ", ""):
        return None
    offsets, end = [], 0
    for word in words:
        start = end + (text[end] == " ")
        offsets.append((start, end := start + len(word)))
    return offsets if end == len(text) else None


def surface_offsets(text: str, tokens: Iterable[Surface]) -> Offsets | None:
    """The offsets, if the tokens spell the text. Words that do not spell their token each get the whole of it."""
    offsets: Offsets = []
    end = 0
    for form, words, _ in tokens:
        start = text.find(form, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(form)
        within = plain_offsets(form, words) or [(0, len(form))] * len(words)
        offsets += [(start + first, start + last) for first, last in within]
    return None if text[end:].strip() else offsets


def build_text(tokens: list[Surface]) -> tuple[str, Offsets]:
    text = "".join(token.form + " " * token.space_after for token in tokens[:-1]) + tokens[-1].form
    offsets = surface_offsets(text, tokens)
    assert offsets is not None
    return text, offsets


def spaced_text(words: list[str]) -> tuple[str, Offsets]:
    """The words with one space between them."""
    offsets, end = [], -1
    for word in words:
        offsets.append((end + 1, end := end + 1 + len(word)))
    return " ".join(words), offsets
