"""When to stop. The model's own estimate only says when to look; spot checks say whether the target is reached.

Checks are judged in rounds of a fixed size. Stopping at the first lucky check would spoil the intervals.
A target counts as reached when F is likely to be above it, since an estimate that just meets it is as often too high.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from annotator.sampling.estimates import estimate_quality, likely_f
from annotator.sampling.strata import UNREAD, Check, Frame

ROUND = 100
GO_ON, CHECK, REACHED, LIMITED, SPENT, EXHAUSTED = ADVICE = (
    "go on",
    "spot-check",
    "target reached",
    "lexicon limits",
    "budget spent",
    "exhausted",
)


class Expected(NamedTuple):
    """The model's own guess at how some text stands. It is not calibrated."""

    true: float  # marked spans that are right
    marked: float
    gold: float

    @property
    def f(self) -> float:
        return max(0.0, 2 * self.true / (self.marked + self.gold)) if self.marked + self.gold else 1.0


class Look(NamedTuple):
    """The spot checks' estimate of F at the end of a round."""

    decisions: int
    checks: int
    expected: float  # the model's own estimate at the time
    value: float
    low: float
    high: float
    likely: float  # the least that F is likely to be
    ceiling: float = 1.0  # the same if only the lexicon's misses were left
    lexicon_only: bool = False  # no sentence was read in full, so nothing here counts those misses


def checks_to_go(checks: int, last: Look | None) -> int:
    return max(0, ROUND - checks + (last.checks if last else 0))


def look_at(frame: Frame, checks: Sequence[Check], *, decisions: int, answered: int, expected: float) -> Look | None:
    """None until a check bears on what is decided now."""
    if not (estimate := estimate_quality(frame, checks)):
        return None
    unread, likely = frame.sizes.get(UNREAD, 0), min(estimate.f.value, likely_f(frame, checks))
    ceiling = likely_f(frame._replace(sizes={UNREAD: unread}), checks)
    return Look(decisions, answered, expected, *estimate.f, likely, ceiling, unread > 0 and not estimate.sentences_read)


def advise(
    *, target: float | None, budget: int | None, decisions: int, expected: float, last: Look | None, to_go: int
) -> str:
    """`last` is the latest look at the text that the corpus has now, and `to_go` the checks that the next one needs."""
    if target is not None and last and last.likely >= target:
        return REACHED
    if budget is not None and decisions >= budget:
        return SPENT
    if target is None:
        return GO_ON
    if last and last.ceiling < target <= expected:
        return LIMITED
    # Where checks left room for more errors than the model expected, its estimate is discounted by as much.
    optimism = max(1.0, (1 - last.likely) / max(1 - last.expected, 1e-4)) if last else 1.0
    # Checks move the model's estimate too. The further a round has come, the more it takes to break it off.
    slack = 1 + sqrt(1 - to_go / ROUND)
    return CHECK if (1 - expected) * optimism <= (1 - target) * slack else GO_ON
