"""What a lexicon reader gives for each line: an entry, or the reason why it is none."""

from typing import NamedTuple

from annotator.errors import GoldsiftError
from annotator.formats.posts import storable
from annotator.layers.phrasal_verbs.lexicon import Entry, parse_phrase


class Skipped(NamedTuple):
    line: int | None
    text: str
    reason: str


def entry(line: int, text: str, separable: bool | None = None) -> Entry | Skipped:
    try:
        return Entry(parse_phrase(text), separable)
    except GoldsiftError as error:
        return Skipped(line, storable(" ".join(text.split())[:200]), str(error))
