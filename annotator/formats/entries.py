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
        why = str(error).rpartition("is not a verb plus particles: ")[2]  # the rest repeats the text
        return Skipped(line, storable(" ".join(text.split())[:200]), why)
