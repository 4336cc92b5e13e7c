"""Ranks decisions by how far their peers and an out-of-fold detector disagree with them. Needs no database."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotator.errors import GoldsiftError
from ml.consistency.occurrences import UNMARKED, Occurrence, occurrences
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.catalogue import detector_class
from ml.detectors.evaluation import cross_validate

FOLDS = 5
CONFIDENT = 0.8
RIVALS_SHOWN = 2


class Suspect(NamedTuple):
    occurrence: Occurrence
    suspicion: float  # from 0 to 1; good for ranking, but not a calibrated probability
    doubt: float | None  # the detector's probability that the decision is wrong, where it is confident of that
    agree: int  # of the same expression in a like context
    differ: int
    rivals: list[Occurrence]  # the closest of those that differ


def out_of_fold(
    layer: str, examples: Sequence[Example], context: Context, on_fold: Callable[[int], object] | None = None
) -> Sequence[Prediction | None]:
    """None for each example where the labels are too few to train on."""
    try:
        return cross_validate(detector_class(layer), examples, context, FOLDS, on_fold=on_fold).predictions
    except GoldsiftError:
        return [None] * len(examples)


def find_suspects(
    layer: str, examples: Sequence[Example], guesses: Sequence[Prediction | None], most: int
) -> list[Suspect]:
    """The most suspicious first."""
    found = occurrences(layer, examples, guesses)
    labels: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    alike = defaultdict(list)
    for occurrence in found:
        alike[occurrence.expression, occurrence.construction].append(occurrence)
        for circle in _circles(occurrence):
            labels[circle][occurrence.label] += 1
    suspects = []
    for occurrence in found:
        votes = [_votes(labels[circle], occurrence.label) for circle in _circles(occurrence)]
        doubt = _doubt(occurrence)
        disputed = doubt is not None and doubt >= CONFIDENT
        if disputed or any(differ >= max(agree, 1) for agree, differ in (votes[1], votes[-1])):
            odds = _log_odds(_dissent(votes)) + _log_odds(0.5 if doubt is None else doubt)
            suspects.append(
                Suspect(occurrence, 1 / (1 + math.exp(-odds / 2)), doubt if disputed else None, *votes[1], [])
            )
    suspects.sort(key=lambda suspect: -suspect.suspicion)
    for suspect in suspects[:most]:
        own = suspect.occurrence
        rivals = [other for other in alike[own.expression, own.construction] if other.label != own.label]
        rivals.sort(key=lambda other: (other.after != own.after) + (other.before != own.before))
        suspect.rivals.extend(rivals[:RIVALS_SHOWN])
    return suspects[:most]


def _circles(occurrence: Occurrence) -> list[tuple[str, ...]]:
    """Its peers, from the widest circle to the closest."""
    key = occurrence.expression, occurrence.construction, occurrence.after, occurrence.before
    return [key[:size] for size in range(1, len(key) + 1)]


def _votes(labels: Counter[str], own: str) -> tuple[int, int]:
    return labels[own] - 1, labels.total() - labels[own]


def _dissent(votes: Sequence[tuple[int, int]]) -> float:
    """The share of peers that differ. A wider circle counts as one vote in the next."""
    share = 0.5
    for agree, differ in votes:
        share = (differ + share) / (agree + differ + 1)
    return share


def _doubt(occurrence: Occurrence) -> float | None:
    if occurrence.belief is None:
        return None
    return occurrence.belief if occurrence.label == UNMARKED else 1 - occurrence.belief


def _log_odds(probability: float) -> float:
    return math.log((probability + 0.01) / (1.01 - probability))
