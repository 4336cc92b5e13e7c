"""What an item's labels come to."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotator.layers.base import ADJUDICATED, HUMAN
from annotator.layers.settings import Settings
from annotator.models import Item, Label

Spans = list[dict[str, Any]]


class Outcome(NamedTuple):
    state: str
    answer: Spans | None = None
    origin: str = ""
    reopened: bool = False


def votes_wanted(item: Item, settings: Settings) -> int:
    if item.votes:
        return item.votes
    in_overlap = zlib.crc32(str(item.id).encode()) < settings.overlap * 2**32
    return settings.votes if in_overlap else 1


def standing(labels: Sequence[Label]) -> list[Label]:
    """Of an item's labels in order, those that still count: not undone, from the latest reopening on."""
    undone = {label.undoes_id for label in labels}
    kept = [label for label in labels if label.kind != Label.UNDO and label.id not in undone]
    start = max((index for index, label in enumerate(kept) if label.kind == Label.REOPEN), default=0)
    return kept[start:]


def ballots(labels: Sequence[Label]) -> dict[int, Label]:
    """Each person's latest standing answer or flag."""
    return {label.user_id: label for label in standing(labels) if label.kind in (Label.ANSWER, Label.FLAG)}


def agreed(answers: Sequence[Spans]) -> Spans | None:
    """The common answer, if there is one. Leaving out a normal form does not disagree with giving one."""
    if len({tuple((tuple(span["tokens"]), span["tag"]) for span in spans) for spans in answers}) != 1:
        return None
    merged = []
    for same in zip(*answers, strict=True):
        if len({span["normal"].lower() for span in same if "normal" in span}) > 1:
            return None
        merged.append(max(same, key=len))
    return merged


def outcome(labels: Sequence[Label], wanted: int) -> Outcome:
    live = standing(labels)
    reopened = bool(live) and live[0].kind == Label.REOPEN
    if rulings := [label for label in live if label.kind == Label.RULING]:
        return Outcome(Item.DONE, rulings[-1].spans, ADJUDICATED, reopened)
    cast = ballots(labels).values()
    answers = [label.spans for label in cast if label.kind == Label.ANSWER]
    flagged, complete = len(answers) < len(cast), len(answers) >= wanted
    answer = agreed(answers) if complete else None
    state = Item.DONE if complete else Item.OPEN
    if flagged or (complete and answer is None):
        state = Item.DISPUTED
    return Outcome(state, answer, "" if answer is None else HUMAN, reopened)
