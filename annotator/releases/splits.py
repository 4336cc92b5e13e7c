"""Train, dev and test: by document, with identical texts together, and never moving what a release has placed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from math import ceil
from typing import NamedTuple

from annotator.layers.base import TWEETS
from annotator.releases.scratch import scratch_database

TRAIN, DEV, TEST = SPLITS = ("train", "dev", "test")
TENTHS = (*[TRAIN] * 8, DEV, TEST)
TELLING_WORDS = 8
"""A shorter sentence, like "Thanks.", recurs by chance and would chain most documents together."""

_NOT_WORDING = re.compile(r"(?<!\S)(?:rt(?!\S)|@\S+|https?:\S+)")
_WORD = re.compile(r"\w+")


class Text(NamedTuple):
    kind: str
    document: str | None  # None for a tweet that stands alone
    tokens: list[str]


@dataclass
class Placement:
    """What one release hands to the next. It also remembers documents that have left the corpus."""

    splits: dict[str, str] = field(default_factory=dict)  # by part: a document, or a passage of one
    passages: dict[str, int] = field(default_factory=dict)  # a document that was cut -> the length of its passages

    def part(self, document: str, place: int) -> str:
        return f"{document}/{place // self.passages[document] if document in self.passages else 'whole'}"


class Division(NamedTuple):
    by_position: bytes  # indices into SPLITS
    placement: Placement
    cut_documents: int
    shared_short: int  # texts that are in more than one split
    shared_telling: int

    def positions(self, split: str) -> Iterator[int]:
        wanted = SPLITS.index(split)
        return (position for position, index in enumerate(self.by_position) if index == wanted)


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())


def _by_lot(number: int) -> str:
    return TENTHS[number % len(TENTHS)]


def _wording(text: Text) -> tuple[int, bool]:
    """What identical texts share, and whether that is telling. It places tweets, so it must never change."""
    lower = " ".join(text.tokens).casefold()
    words = _WORD.findall(_NOT_WORDING.sub("", lower) if text.kind == TWEETS else lower) or lower.split()
    return _hash(f"{text.kind} {' '.join(words)}"), text.kind == TWEETS or len(words) >= TELLING_WORDS


def divide(texts: Iterable[Text], earlier: Placement) -> Division:
    """Memory grows with the number of documents, and by one byte a sentence."""
    placement, sizes = Placement(dict(earlier.splits), dict(earlier.passages)), Counter[str]()

    def rows() -> Iterator[tuple[str | None, int, int, bool]]:
        for text in texts:
            if text.document is None:
                yield None, 0, *_wording(text)
            else:
                sizes[document := f"{text.kind}/{text.document}"] += 1
                yield document, sizes[document] - 1, *_wording(text)

    with scratch_database() as database:
        database.execute("CREATE TABLE texts (document, place, wording, telling)")
        database.executemany("INSERT INTO texts VALUES (?, ?, ?, ?)", rows())
        _cut_if_few(placement, sizes)
        database.create_function("part", 2, lambda document, place: document and placement.part(document, place))
        database.execute("CREATE TABLE parts AS SELECT part(document, place) AS part, wording, telling FROM texts")

        parts, contents = Counter[str](), Counter[str]()
        for part, wording in database.execute("SELECT part, wording FROM parts WHERE part NOTNULL ORDER BY rowid"):
            parts[part] += 1
            contents[part] += wording
        first_with: dict[int, str] = {}
        copies = [(first_with.setdefault(content, part), part) for part, content in contents.items()]
        sharing = database.execute(
            "SELECT DISTINCT min(part) OVER (PARTITION BY wording), part FROM parts WHERE telling AND part NOTNULL"
        )
        _place(placement.splits, parts, _groups(parts, [*copies, *sharing]))

        by_position = bytes(
            SPLITS.index(placement.splits[part] if part else _by_lot(wording))
            for part, wording in database.execute("SELECT part, wording FROM parts ORDER BY rowid")
        )
        database.create_function("split", 1, lambda rowid: by_position[rowid - 1])
        query = "SELECT telling FROM parts GROUP BY wording HAVING count(DISTINCT split(rowid)) > 1"
        shared = Counter(bool(telling) for (telling,) in database.execute(query))
    return Division(by_position, placement, len(sizes.keys() & placement.passages), shared[False], shared[True])


def _kind(name: str) -> str:
    return name.partition("/")[0]


def _cut_if_few(placement: Placement, sizes: Counter[str]) -> None:
    """One or two documents cannot fill three splits, so each is cut into ten passages."""
    documents = Counter(map(_kind, sizes))
    for document, size in sizes.items():
        if documents[_kind(document)] < len(SPLITS) and placement.part(document, 0) not in placement.splits:
            placement.passages[document] = ceil(size / len(TENTHS))


def _groups(parts: Iterable[str], links: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The parts that links join, directly or through others, in corpus order."""
    leaders = {part: part for part in parts}

    def leader(part: str) -> str:
        while leaders[part] != part:
            leaders[part] = leaders[leaders[part]]
            part = leaders[part]
        return part

    for one, other in links:
        leaders[leader(other)] = leader(one)
    groups = defaultdict(list)
    for part in leaders:
        groups[leader(part)].append(part)
    return list(groups.values())


def _place(splits: dict[str, str], sizes: Counter[str], groups: list[list[str]]) -> None:
    """Give a split to each part that has none: that of the parts it is joined to, or else one by lot."""
    free = defaultdict(list)
    for group in groups:
        if placed := Counter(splits[part] for part in group if part in splits):
            splits |= {part: placed.most_common(1)[0][0] for part in group if part not in splits}
        else:
            free[_kind(group[0])].append(group)
    for kind, new in free.items():
        filled = Counter[str]()
        for part, size in sizes.items():
            if _kind(part) == kind and part in splits:
                filled[splits[part]] += size
        drawn = _draw({group[0]: sum(sizes[part] for part in group) for group in new}, filled)
        splits |= {part: drawn[group[0]] for group in new for part in group}


def _draw(sizes: dict[str, int], filled: Counter[str]) -> dict[str, str]:
    """By lot. With few groups, dev and test are steered to between half and twice their tenth."""
    tenth = (filled.total() + sum(sizes.values())) / len(TENTHS)
    drawn = {}
    for name, size in sizes.items():
        split = _by_lot(_hash(name))
        drawn[name] = split if filled[split] + size <= 2 * tenth else TRAIN
        filled[drawn[name]] += size
    for name in sorted(sizes, key=lambda name: (sizes[name], _hash(name))):
        size, emptiest = sizes[name], min((TEST, DEV), key=lambda split: filled[split])
        if filled[emptiest] >= tenth / 2:
            break
        fits = not filled[emptiest] or filled[emptiest] + size <= 2 * tenth
        if drawn[name] == TRAIN and fits and size < filled[TRAIN]:
            drawn[name] = emptiest
            filled.update({emptiest: size, TRAIN: -size})
    return drawn
