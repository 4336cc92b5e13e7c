"""95% bounds on the errors among the units that nobody has checked.

Given its checks, a stratum's unchecked units follow a Dirichlet-multinomial distribution, whose cumulants add up over
strata. As in Clopper and Pearson's interval, and Fay and Feuer's for weighted counts, each bound supposes one more
check that went its way, in the stratum where that matters most. So finding no error never proves that there is none.
"""

from collections.abc import Sequence
from math import copysign, sqrt

from annotator.sampling.evidence import Evidence
from annotator.sampling.strata import Errors

Z, LIKELY_Z = 1.96, 1.28
MOST_SKEW = 3.0
"""Wilson and Hilferty's approximation holds up to here."""

Costs = tuple[float, float]
"""Of a span wrongly marked, and of a span missed."""
_Sample = list[tuple[float, float]]
"""Each outcome's cost, and how many checks had it."""


def error_bound(evidence: Sequence[Evidence], costs: Costs, *, upper: bool) -> float:
    """The total cost that is passed, or not reached, only 2.5% of the time."""
    samples, supposed = [], []
    for each in evidence:
        extreme, sample = _cost(each.stratum.error, costs) if upper else 0.0, _priced(each, costs)
        # Stalled checks go the bound's way, and so does a whole stratum that has no check.
        sample.append((extreme, each.stalled if each.outcomes else 1.0))
        worth, mean = _worth_and_mean(sample)
        samples.append(sample)
        supposed.append((each.size * (extreme - mean) / (worth + 1) * (1 if upper else -1), extreme))
    if not samples:
        return 0.0
    heaviest = max(range(len(samples)), key=supposed.__getitem__)
    samples[heaviest].append((supposed[heaviest][1], 1.0))
    return _total(evidence, samples, Z if upper else -Z)


def likely_bound(evidence: Sequence[Evidence], costs: Costs) -> float:
    """The total cost that is passed 10% of the time, supposing no further check. Each stratum needs outcomes."""
    samples = [[*_priced(each, costs), (_cost(each.stratum.error, costs), each.stalled)] for each in evidence]
    return _total(evidence, samples, LIKELY_Z) if samples else 0.0


def _cost(errors: Errors, costs: Costs) -> float:
    return costs[0] * errors[0] + costs[1] * errors[1]


def _priced(evidence: Evidence, costs: Costs) -> _Sample:
    return [(_cost(errors, costs), count) for errors, count in evidence.outcomes.items()]


def _total(evidence: Sequence[Evidence], samples: Sequence[_Sample], z: float) -> float:
    parts = [_cumulants(each.size, sample) for each, sample in zip(evidence, samples, strict=True)]
    mean, variance, third = map(sum, zip(*parts, strict=True))
    return max(0.0, _quantile(mean, variance, third, z))


def _worth_and_mean(sample: _Sample) -> tuple[float, float]:
    worth = sum(n for _, n in sample)
    return worth, sum(cost * n for cost, n in sample) / worth


def _cumulants(size: float, sample: _Sample) -> tuple[float, float, float]:
    worth, mean = _worth_and_mean(sample)
    second, third = (sum((cost - mean) ** power * n for cost, n in sample) / worth for power in (2, 3))
    spread = size * (size + worth) / (1 + worth)
    return size * mean, spread * second, spread * third * (2 * size + worth) / (2 + worth)


def _quantile(mean: float, variance: float, third: float, z: float) -> float:
    """Of the shifted gamma distribution with these cumulants."""
    if variance < 1e-12:
        return mean
    skew = third / variance**1.5
    skew = copysign(min(max(abs(skew), 1e-4), MOST_SKEW), skew)
    return mean + sqrt(variance) * 2 / skew * (max(0.0, 1 + skew * z / 6 - skew**2 / 36) ** 3 - 1)
