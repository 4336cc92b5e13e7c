"""Which stratum each check comes from. Inside a stratum every unit is equally likely, so any prefix is a sample."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from math import sqrt
from random import Random
from typing import NamedTuple, TypeVar

from annotator.layers.base import RULE, Finding
from annotator.sampling.evidence import Evidence, gather
from annotator.sampling.strata import (
    BANDS,
    RIGHT,
    UNREAD,
    Check,
    Frame,
    Moment,
    Stratum,
    by_family,
    moment_of,
    stratum_of,
)
from annotator.text.sentence import Tokens

Key = TypeVar("Key", bound=Hashable)

GUESS_WORTH = 20
"""How many checks it takes to move a first guess at an error rate halfway. Guesses never enter a 95% interval."""
RULE_SHARE = 0.04
"""Each rule gets about this share of the checks on top of its due, so that a small one is judged too."""
SHUFFLED = 10


class Slot(NamedTuple):
    """A draw that still needs its unit."""

    stratum: Stratum
    moment: Moment
    probability: float  # that a given unit of the stratum is in the sample, once this one is drawn


def expected_rate(evidence: Evidence) -> float:
    """The share of a stratum's units that is likely to be wrong."""
    guessed = with_guess(evidence)
    return guessed.wrong / guessed.worth


def with_guess(evidence: Evidence) -> Evidence:
    """Adds a first guess at the stratum's error rate, as if it were so many checks."""
    stratum, outcomes = evidence.stratum, dict(evidence.outcomes)
    if stratum.band is None:
        guess = 0.2 if stratum.decision else 0.01
    else:
        guess = 1 - (BANDS[stratum.band] + BANDS[stratum.band + 1]) / 2
    for errors, share in ((stratum.error, guess), (RIGHT, 1 - guess)):
        outcomes[errors] = outcomes.get(errors, 0) + share * GUESS_WORTH
    return evidence._replace(outcomes=outcomes)


def shares(evidence: Sequence[Evidence]) -> dict[Stratum, float]:
    """Neyman's allocation: in proportion to each stratum's size times its standard deviation."""
    rates = {each.stratum: min(expected_rate(each), 0.5) for each in evidence}
    due = {each.stratum: each.size * sqrt(rates[each.stratum] * (1 - rates[each.stratum])) for each in evidence}
    total = sum(due.values())
    return {stratum: part / total + RULE_SHARE * (stratum.origin == RULE) for stratum, part in due.items()}


def plan(frame: Frame, checks: Sequence[Check], count: int, random: Random, *, unread: bool = False) -> list[Slot]:
    """The next draws, fewer if the units run out: of automatic decisions, or else of unread sentences."""
    evidence = [each for each in gather(frame, checks) if (each.stratum == UNREAD) == unread]
    wanted, families = shares(evidence), by_family(checks)
    earlier = {stratum: families.get(stratum.family, []) for stratum in wanted}
    moments = {stratum: moment_of(frame, stratum, earlier[stratum]) for stratum in wanted}
    taken = Counter({stratum: len(earlier[stratum]) for stratum in wanted})
    worth = {e.stratum: e.worth + sum(check.found is None for check in earlier[e.stratum]) for e in evidence}
    slots: list[Slot] = []
    while len(slots) < count and (left := [stratum for stratum in wanted if taken[stratum] < moments[stratum].size]):
        # Every stratum gets a first check; after that, the one furthest behind its share.
        stratum = max(left, key=lambda s: (worth[s] == 0, wanted[s] / (worth[s] + 1 - random.random())))
        worth[stratum] += 1
        taken[stratum] += 1
        slots.append(Slot(stratum, moments[stratum], taken[stratum] / moments[stratum].size))
    # So that an item's place in the queue says nothing of its verdict.
    blocks = (slots[start : start + SHUFFLED] for start in range(0, len(slots), SHUFFLED))
    return [slot for block in blocks for slot in random.sample(block, len(block))]


def draw_among(
    units: Mapping[Key, Finding], frame: Frame, checks: Sequence[Check], count: int, random: Random
) -> list[tuple[Key, Check]]:
    """Draw from findings in memory, for simulations. Leave units with an unanswered check out of `units`.

    The caller sets each check's `found` and, for a tweet, its `marked`.
    """
    members: dict[Stratum | None, list[Key]] = {}
    for key, finding in units.items():
        members.setdefault(stratum_of(finding), []).append(key)
    drawn = []
    for slot in plan(frame, checks, count, random):
        if left := members.get(slot.stratum):
            key = left.pop(random.randrange(len(left)))
            marked: list[Tokens] = [units[key].tokens] if units[key].decision else []
            drawn.append((key, Check(slot.stratum, slot.moment, frozenset(marked), units[key].rule)))
    return drawn
