"""What all writers share: their options, and the count of sentences that they leave out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.errors import GoldsiftError
from annotator.layers.settings import Settings
from annotator.text.sentence import Sentence

EDITIONS = ("1.1", "1.2", "1.3", "2.0")  # of PARSEME's guidelines
UNDECIDED = "undecided"  # the reason for leaving out a sentence with open work


@dataclass(frozen=True)
class WriteOptions:
    settings: Settings = field(default_factory=Settings)
    edition: str = "1.3"
    word_classes: bool = False

    def __post_init__(self) -> None:
        if self.edition not in EDITIONS:
            raise GoldsiftError(f"{self.edition!r} is not a PARSEME edition; choose from {', '.join(EDITIONS)}")


class Omissions:
    """Counts the sentences left out, by reason."""

    def __init__(self) -> None:
        self.reasons: Counter[str] = Counter()

    def add(self, reason: str) -> None:
        self.reasons[reason] += 1

    @property
    def total(self) -> int:
        return self.reasons.total()


Omits = Callable[[Sentence, WriteOptions], str | None]
"""Why a format cannot hold a sentence, or None if it can."""


class Writer(NamedTuple):
    layer: str
    suffix: str
    content_type: str
    write: Callable[[Iterable[Sentence], WriteOptions, Omissions], Iterator[str]]
    omits: Omits


def writable(
    sentences: Iterable[Sentence], options: WriteOptions, omissions: Omissions, omits: Omits
) -> Iterator[Sentence]:
    """The sentences that a format can hold. The others are counted."""
    for sentence in sentences:
        if reason := omits(sentence, options):
            omissions.add(reason)
        else:
            yield sentence
