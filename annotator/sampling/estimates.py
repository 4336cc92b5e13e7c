"""A corpus's precision and recall, and each rule's accuracy, from spot checks alone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from annotator.layers.base import RULE
from annotator.layers.phrasal_verbs.rules import ACCEPT, ASK
from annotator.sampling.bounds import Costs, error_bound, likely_bound
from annotator.sampling.design import expected_rate, shares, with_guess
from annotator.sampling.evidence import Evidence, fade, gather, unseen
from annotator.sampling.strata import RIGHT, UNREAD, Check, Frame, Stratum

Measure = Callable[[float], tuple[Costs, float]]
"""A score is at least t while the errors, at these costs, come to at most this much for each marked span."""

PRECISION: Measure = lambda t: ((1, 0), 1 - t)  # noqa: E731
RECALL: Measure = lambda t: ((1 - t, t), 1 - t)  # noqa: E731
F: Measure = lambda t: ((2 - t, t), 2 - 2 * t)  # noqa: E731

_ENDLESS = 10**9


class Interval(NamedTuple):
    """A share from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float


class Estimate(NamedTuple):
    """Of the decided part of a layer as it stands. What people and files decided counts as right."""

    precision: Interval
    recall: Interval
    f: Interval
    checks: int  # answered ones that bear on it
    sentences_read: int  # while none are, a treebank's recall covers lexicon matches only


class RuleAccuracy(NamedTuple):
    accuracy: Interval
    checks: int
    flagged: bool


def estimate_quality(frame: Frame, checks: Sequence[Check]) -> Estimate | None:
    """None until a check bears on what is decided automatically now. `checks` come in the order of drawing."""
    answered = Counter(check.stratum.family for check in checks if check.found is not None)
    evidence = _in_scope(frame, checks)
    automatic = {each.stratum.family for each in evidence} - {UNREAD}
    used = sum(answered[family] for family in automatic) if automatic else answered.total() - answered[UNREAD]
    if not used and (automatic or not answered):
        return None
    precision, recall, f = (_interval(evidence, frame.positives, measure) for measure in (PRECISION, RECALL, F))
    return Estimate(precision, recall, f, used, answered[UNREAD])


def likely_f(frame: Frame, checks: Sequence[Check]) -> float:
    """The F that the layer has with 90% probability, given the checks and a first guess at each stratum."""
    evidence = list(map(with_guess, _in_scope(frame, checks)))
    return _solve(F, frame.positives, lambda costs: likely_bound(evidence, costs))


def _in_scope(frame: Frame, checks: Sequence[Check]) -> list[Evidence]:
    return [each for each in gather(frame, checks) if each.stratum != UNREAD or each.outcomes]


def _interval(evidence: Sequence[Evidence], positives: int, measure: Measure) -> Interval:
    extra, missed = (sum(each.size * _mean(each, kind) for each in evidence) for kind in (0, 1))
    value = _solve(measure, positives, lambda costs: costs[0] * extra + costs[1] * missed)
    low = _solve(measure, positives, lambda costs: error_bound(evidence, costs, upper=True))
    high = _solve(measure, positives, lambda costs: error_bound(evidence, costs, upper=False))
    return Interval(value, min(low, value), max(high, value))


def _mean(evidence: Evidence, kind: int) -> float:
    if not evidence.outcomes:
        return expected_rate(evidence) * evidence.stratum.error[kind]
    return sum(errors[kind] * count for errors, count in evidence.outcomes.items()) / evidence.worth


def _solve(measure: Measure, positives: int, total: Callable[[Costs], float]) -> float:
    """The highest score that errors with this total cost allow."""

    def allows(score: float) -> bool:
        costs, allowance = measure(score)
        return total(costs) <= allowance * positives

    if allows(1.0):
        return 1.0
    score = 0.0
    for halvings in range(1, 16):
        if allows(score + 0.5**halvings):
            score += 0.5**halvings
    return round(score, 4)


def checks_needed(frame: Frame, checks: Sequence[Check], margin: float) -> int | None:
    """About how many more checks would bring F's interval within ±margin, if they go like those so far.

    None if that takes whole sentences read, as no number of checks would do.
    """
    evidence = _in_scope(frame, checks)
    automatic = [each for each in evidence if each.stratum != UNREAD]
    wanted, most = shares(automatic), sum(int(each.size) for each in automatic)

    def is_enough(count: int) -> bool:
        more, later = _spread(count, wanted, automatic), []
        positives: float = frame.positives
        for each in evidence:
            later.append(_after(each, added := more.get(each.stratum, 0)))
            positives += added * (_mean(each, 1) - _mean(each, 0))
        _, low, high = _interval(later, round(positives), F)
        return high - low <= 2 * margin

    if is_enough(0):
        return 0
    if not is_enough(most):
        return None
    too_few, enough = 0, most
    while enough - too_few > max(1, enough // 20):
        middle = max(too_few + 1, int((too_few * enough) ** 0.5))
        too_few, enough = (too_few, middle) if is_enough(middle) else (middle, enough)
    return enough


def _spread(count: float, wanted: Mapping[Stratum, float], evidence: Sequence[Evidence]) -> dict[Stratum, float]:
    """Share checks out. What a stratum is too small for goes to the others."""
    more, weight = {}, sum(wanted.values())
    for each in sorted(evidence, key=lambda each: each.size / wanted[each.stratum]):
        more[each.stratum] = min(each.size, count * wanted[each.stratum] / weight)
        count, weight = count - more[each.stratum], weight - wanted[each.stratum]
    return more


def _after(evidence: Evidence, added: float) -> Evidence:
    if not added:
        return evidence
    rate = expected_rate(evidence)
    like = evidence.outcomes if evidence.wrong else {evidence.stratum.error: rate, RIGHT: 1 - rate}
    outcomes = dict(evidence.outcomes)
    for errors, count in like.items():
        outcomes[errors] = outcomes.get(errors, 0) + added * count / sum(like.values())
    return evidence._replace(size=max(0.0, evidence.size - added), outcomes=outcomes)


def rule_accuracies(
    frame: Frame, checks: Sequence[Check], table: Mapping[int, str], threshold: float
) -> dict[int, RuleAccuracy]:
    """How often each deciding row's present verdict is right, for the rows that have an answered check."""
    checks = [check for check in checks if check.found is not None or check.stalled]
    drawn = Counter(check.stratum.family for check in checks)
    accuracies = {}
    for row, verdict in table.items():
        own = [check for check in checks if check.rule == row]
        if verdict != ASK and (answered := sum(check.found is not None for check in own)):
            # A model's strata cut across the rows, so there a check stands for more or fewer instances.
            latest = {check.stratum.family: check.moment.size for check in own}
            weights = [latest[check.stratum.family] / drawn[check.stratum.family] for check in own]
            accuracy = _accuracy(frame, Stratum(RULE, row, verdict == ACCEPT), own, weights)
            accuracies[row] = RuleAccuracy(accuracy, answered, accuracy.high < threshold)
    return accuracies


def _accuracy(frame: Frame, stratum: Stratum, checks: Sequence[Check], weights: Sequence[float]) -> Interval:
    kish = sum(weights) / sum(weight**2 for weight in weights)
    faded = fade([unseen(check.moment.extent, frame.extent) for check in checks])
    outcomes, stalled = {RIGHT: 0.0, stratum.error: 0.0}, 0.0
    for check, weight, left in zip(checks, weights, faded, strict=True):
        if check.found is None:
            stalled += weight * kish * left
        else:
            outcomes[check.errors(stratum)] += weight * kish * left
    evidence = Evidence(stratum, _ENDLESS, outcomes, stalled)
    value = 1 - evidence.wrong / evidence.worth
    low, high = (1 - error_bound([evidence], (1, 1), upper=upper) / _ENDLESS for upper in (True, False))
    return Interval(round(value, 4), round(max(0.0, min(low, value)), 4), round(max(high, value), 4))
