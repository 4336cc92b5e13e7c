"""Agreement between people who may each have covered different items."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import combinations

Unit = tuple[tuple[str, Hashable], ...]
"""What each person said about one thing, in order of their names."""

Pair = tuple[str, str]


def alpha(units: Counter[Unit]) -> float | None:
    """Krippendorff's, for nominal values. None where nothing varies."""
    totals, disagreement = Counter[Hashable](), 0.0
    for unit, times in units.items():
        if (size := len(unit)) > 1:
            values = Counter(value for _, value in unit)
            disagreement += times * (size**2 - sum(count**2 for count in values.values())) / (size - 1)
            totals.update({value: times * count for value, count in values.items()})
    size = totals.total()
    expected = size**2 - sum(count**2 for count in totals.values())
    return 1 - (size - 1) * disagreement / expected if expected else None


def confusions(units: Counter[Unit]) -> dict[Pair, Counter[tuple[Hashable, Hashable]]]:
    """For each two people, their values on the units that both judged."""
    tables: dict[Pair, Counter[tuple[Hashable, Hashable]]] = defaultdict(Counter)
    for unit, times in units.items():
        for (first, one), (second, other) in combinations(unit, 2):
            tables[first, second][one, other] += times
    return tables


def kappa(table: Counter[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's. None where both always gave the same one value."""
    first, second, size = Counter[Hashable](), Counter[Hashable](), table.total()
    for (one, other), times in table.items():
        first[one] += times
        second[other] += times
    by_chance = sum(count * second[value] for value, count in first.items())
    agreed = sum(times for (one, other), times in table.items() if one == other)
    return (agreed * size - by_chance) / (size**2 - by_chance) if by_chance < size**2 else None


def mean_kappa(tables: Iterable[Counter[tuple[Hashable, Hashable]]]) -> float | None:
    """Over pairs, each weighted by the units it shares."""
    scored = [(value, table.total()) for table in tables if (value := kappa(table)) is not None]
    return sum(value * size for value, size in scored) / sum(size for _, size in scored) if scored else None


def span_f(tables: Iterable[Counter[tuple[Hashable, Hashable]]]) -> float | None:
    """Pooled over pairs, from units that are spans, whose value is a tag or None."""
    shared = marked = 0
    for table in tables:
        for (one, other), times in table.items():
            marked += times * ((one is not None) + (other is not None))
            shared += times * (one is not None and one == other)
    return 2 * shared / marked if marked else None
