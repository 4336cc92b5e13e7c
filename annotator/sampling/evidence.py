"""What a stratum's checks are worth now that the text, the lexicon or the model may have moved on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.layers.base import MODEL
from annotator.sampling.strata import RIGHT, Check, Errors, Frame, Moment, Stratum, by_family, moment_of

UNSEEN_WORTH = 4
"""However many checks there are, they are worth this many for units that they were not drawn from."""
MODEL_DRIFT = 1.5
"""The standard deviation of the change in a band's log odds of error, from one model to an unrelated one."""
FIRST_LESSONS = 20
"""What a model knows before any label, counted in labels."""


class Evidence(NamedTuple):
    stratum: Stratum
    size: float  # units that are still decided automatically
    outcomes: Mapping[Errors, float]  # how many checks ended so; old ones count as a fraction
    stalled: float = 0

    @property
    def worth(self) -> float:
        return sum(self.outcomes.values())

    @property
    def wrong(self) -> float:
        return self.worth - self.outcomes.get(RIGHT, 0)


def gather(frame: Frame, checks: Sequence[Check]) -> list[Evidence]:
    """For each stratum that has units. `checks` come in the order of drawing."""
    families = by_family(checks)
    return [_evidence(frame, s, families.get(s.family, [])) for s, size in frame.sizes.items() if size > 0]


def _evidence(frame: Frame, stratum: Stratum, checks: Sequence[Check]) -> Evidence:
    now = moment_of(frame, stratum, checks)
    checks = [check for check in checks if check.found is not None or check.stalled]
    errors = [None if check.found is None else check.errors(stratum) for check in checks]
    rate = (sum(each not in (None, RIGHT) for each in errors) + 0.5) / (len(errors) + 1)
    counts: dict[Errors | None, float] = defaultdict(float)
    for each, weight in zip(errors, fade([_drift(stratum, c.moment, now, rate) for c in checks]), strict=True):
        counts[each] += weight
    outcomes = {each: count for each, count in counts.items() if each is not None}
    return Evidence(stratum, frame.sizes[stratum], outcomes, counts[None])


def _drift(stratum: Stratum, then: Moment, now: Moment, rate: float) -> float:
    if stratum.origin != MODEL:
        return max(unseen(then.size, now.size), unseen(then.extent, now.extent))
    revised = max(_change(then.size, now.size), _change(then.trusted + FIRST_LESSONS, now.trusted + FIRST_LESSONS))
    return unseen(then.extent, now.extent) + (revised * MODEL_DRIFT) ** 2 * rate * (1 - rate)


def unseen(then: int, now: int) -> float:
    """The drift that comes with a population's change in size."""
    return _change(then, now) ** 2 / UNSEEN_WORTH


def _change(then: int, now: int) -> float:
    return abs(now - then) / max(now, then, 1)


def fade(drifts: Sequence[float]) -> list[float]:
    """Each check's weight, oldest first, as in a Kalman filter.

    A drift is the variance of the error rate's change since that check, over the variance of one check. So n checks
    with drift d are together worth 1 / (1/n + d), which no number of them can raise above 1/d.
    """
    since = [*drifts, 0.0]
    for index in reversed(range(len(drifts))):
        since[index] = max(since[index : index + 2])
    worth, weights = 0.0, []
    for index in range(len(drifts)):
        weights.append(1 / (1 + (worth + 1) * (since[index] - since[index + 1])))
        worth = (worth + 1) * weights[-1]
    for index in reversed(range(len(weights) - 1)):
        weights[index] *= weights[index + 1]
    return weights
