"""95% bounds on the errors among the units that nobody has checked.

Given its checks, a stratum's unchecked units follow a Dirichlet-multinomial distribution, whose cumulants add up over
strata. As in Clopper and Pearson's interval, and Fay and Feuer's for weighted counts, each bound supposes one more
check that went its way, in the stratum where that matters most. So finding no error never proves that there is none.
"""

from collections.abc import Sequence
from math import copysign, sqrt

from annotator.sampling.evidence import Evidence

Z = 1.96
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
        extreme = costs[0] * each.stratum.error[0] + costs[1] * each.stratum.error[1] if upper else 0.0
        sample = [(costs[0] * extra + costs[1] * missed, n) for (extra, missed), n in each.outcomes.items()]
        # Stalled checks go the bound's way, and so does a whole stratum that has no check.
        sample.append((extreme, each.stalled if each.outcomes else 1.0))
        worth, mean = _worth_and_mean(sample)
        samples.append(sample)
        supposed.append((each.size * (extreme - mean) / (worth + 1) * (1 if upper else -1), extreme))
    if not samples:
        return 0.0
    heaviest = max(range(len(samples)), key=supposed.__getitem__)
    samples[heaviest].append((supposed[heaviest][1], 1.0))
    parts = [_cumulants(each.size, sample) for each, sample in zip(evidence, samples, strict=True)]
    mean, variance, third = map(sum, zip(*parts, strict=True))
    return max(0.0, _quantile(mean, variance, third, Z if upper else -Z))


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
