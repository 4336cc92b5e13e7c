"""Folds that keep documents and near-duplicates together."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from annotator.errors import GoldsiftError
from ml.detectors.base import Example
from ml.detectors.scoring import is_decided

SIMILAR = 0.7  # the share of their words that near-duplicates have in common
TELLING_WORDS = 5  # a shorter sentence with no label ("Thank you!") may recur anywhere
LARGEST_GROUP = 1.5  # in folds: a document gives way beyond this
RUN = 20  # sentences


def split(examples: Sequence[Example], k: int, seed: int = 0) -> list[list[int]]:
    """The indices of `k` folds, with about as many decided examples in each."""
    if k < 2:
        raise GoldsiftError(f"Cross-validation needs at least 2 folds, not {k}.")
    members = groups(examples, k)
    if len(members) < k:
        raise GoldsiftError(
            f"{k} folds need at least {k} different sentences, and there are {len(members)}. "
            "Label more, or ask for fewer folds."
        )
    random.Random(seed).shuffle(members)
    members.sort(key=lambda group: len(group) * k * 20 < len(examples))  # large groups first, so that the rest even out
    folds: list[list[int]] = [[] for _ in range(k)]
    decided = [0] * k
    for group in members:
        weight = sum(is_decided(examples[index]) for index in group)
        lightest = min(range(k), key=lambda fold: (decided[fold] if weight else 0, len(folds[fold])))
        folds[lightest] += group
        decided[lightest] += weight
    return [sorted(fold) for fold in folds]


def groups(examples: Sequence[Example], k: int = 5) -> list[list[int]]:
    """The indices of examples that belong together: the units of folds and of bootstrap samples."""
    group_of = [[index] for index in range(len(examples))]
    limit = LARGEST_GROUP * len(examples) / k

    def join(one: int, other: int, most: float) -> None:
        small, large = sorted((group_of[one], group_of[other]), key=len)
        if small is not large and len(small) + len(large) <= most:
            large += small
            for index in small:
                group_of[index] = large

    for one, other in near_duplicates(examples):
        join(one, other, len(examples))
    for passage in _passages(examples, k, limit):
        for index in passage[1:]:
            join(passage[0], index, limit)
    return sorted(sorted(group) for index, group in enumerate(group_of) if group[0] == index)


def _passages(examples: Sequence[Example], k: int, limit: float) -> Iterator[list[int]]:
    """Whole documents, or runs of their sentences where documents are too few or too long to fill the folds."""
    documents = defaultdict(list)
    for index, example in enumerate(examples):
        documents[example.sentence.document].append(index)
    run = max(1, min(RUN, len(examples) // (k * 20)))
    for indices in documents.values():
        if len(documents) >= k and len(indices) <= limit:
            yield indices
        else:
            yield from (indices[start : start + run] for start in range(0, len(indices), run))


def near_duplicates(examples: Sequence[Example]) -> Iterator[tuple[int, int]]:
    """Compares only sentences that share two of their rarest words. Mentions, links and numbers do not count."""
    bags = [
        frozenset(token.lower() for token in example.sentence.tokens if token.isalpha() and token != "RT")
        or frozenset(example.sentence.tokens)
        for example in examples
    ]
    frequency = Counter(word for bag in bags for word in bag)
    seen: dict[object, list[int]] = defaultdict(list)
    for index, (example, bag) in enumerate(zip(examples, bags, strict=True)):
        if len(bag) < TELLING_WORDS and not (example.spans or example.negatives):
            continue
        rarest = sorted((frequency[word], word) for word in bag if frequency[word] > 1)[:4]
        for key in (bag, *combinations(rarest, 2)):
            for other in seen[key][-5:]:
                if len(bag & bags[other]) >= SIMILAR * len(bag | bags[other]):
                    yield other, index
                    break
            seen[key].append(index)
