"""What the default detector knows about each word and its place in a tweet."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from annotator.layers.nonstandard.dictionary import in_dictionary, is_name
from ml.detectors import pos, words

REACH = 2  # the neighbours on each side that `Clues.windows` lists
CASES = "UCmld@#p"  # capitals, capitalised, mixed, lower case, digits, mention, hashtag, punctuation
LINK = "http"
HUNCH_WEIGHTS = np.array([0, 1, 0.5, 1, 1], np.float32)  # for each of the lattice's labels
DATES = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun january
    february march april may june july august september october november december jan feb mar apr jun jul aug sep sept
    oct nov dec am pm est pst cst edt pdt cdt gmt utc""".split()  # noqa: SIM905
)
_LINK = re.compile(r"https?://|www\.", re.IGNORECASE)


class Word(NamedTuple):
    lower: str
    case: str
    odds: float  # of a capital
    near: tuple[str, ...]  # features that also speak about the neighbours
    own: tuple[str, ...]  # those, and the rest
    numbers: tuple[float, ...]
    hunch: float  # before any label: high for a likely name


def plain(token: str) -> str:
    """All links are alike."""
    return LINK if _LINK.match(token) else token


def case_of(token: str) -> str:
    first = token[:1]
    if first.isupper():
        return "U" if len(token) > 1 and token.isupper() else "C"
    if first.isalpha():
        return "l" if token.islower() else "m"
    return "d" if first.isdigit() else first if first in ("@", "#") and len(token) > 1 else "p"


@lru_cache(maxsize=50_000)
def describe(token: str) -> Word:
    case = case_of(token)
    form = token[1:] if case == "#" else "@user" if case == "@" else token
    lower, title, upper = form.lower(), form.capitalize(), form.upper()
    as_is, as_lower, as_title, as_upper = map(words.log_probability, (form, lower, title, upper))
    odds, upper_odds, frequency = as_title - as_lower, as_upper - as_lower, words.frequency(form)
    usual = lower if max(odds, upper_odds) <= 0 else title if odds >= upper_odds else upper
    title_cluster = words.cluster(title)
    cluster = words.cluster(usual) or title_cluster
    lower_tag, title_tag, upper_tag = (pos.lexicon().get(spelling, "") for spelling in (lower, title, upper))
    known, named, date = in_dictionary(form), is_name(form), lower in DATES
    near = (
        f"word={lower}",
        f"shape={words.shape(token)[:8]}",
        f"odds={round(odds)}",
        f"case,odds={case}{round(odds) // 2}",
        f"cluster4={cluster[:4]}",
        f"cluster6={cluster[:6]}",
        f"cluster10={cluster[:10]}",
        f"cluster={cluster}",
        f"listed={case}{known:d}{named:d}{date:d}",
        f"tag={lower_tag}",
    )
    own = (
        *near,
        f"case={case}",
        f"form={form}",
        f"frequency={int(frequency)}",
        f"case,frequency={case}{int(frequency)}",
        f"case,length={case}{min(len(form), 8)}",
        f"upper odds={round(upper_odds)}",
        f"cluster8={cluster[:8]}",
        f"title cluster6={title_cluster[:6]}",
        f"title cluster10={title_cluster[:10]}",
        f"title cluster={title_cluster}",
        f"lower cluster={words.cluster(lower)}",
        f"tags={title_tag},{lower_tag}",
        f"prefix={lower[:3]}",
        f"suffix1={lower[-1:]}",
        f"suffix2={lower[-2:]}",
        f"suffix3={lower[-3:]}",
        f"suffix4={lower[-4:]}",
    )
    numbers = (  # each on a scale of about 1
        *(odds / 3, upper_odds / 3, (as_is - as_lower) / 3, max(odds, upper_odds, 0) / 2, frequency / 3 - 1),
        *((as_is + 13) / 4, (as_lower + 13) / 4, (as_title + 13) / 4, min(len(form), 12) / 6 - 1),
        *(known, named, date, bool(lower_tag), title_tag[:3] == "NNP", upper_tag[:3] == "NNP", frequency == 0),
        *(case == kind for kind in CASES),
    )
    hunch = min(max(max(odds, upper_odds) / 2, -1.5), 1.5) + (0.5 if case in "UCm" else -1)
    if case in "@#p" or date or len(form) < 2 or lower in ("rt", LINK):
        hunch = -3
    shared = tuple(map(sys.intern, own))  # words have most features in common, and this cache holds many words
    return Word(lower, case, odds, shared[: len(near)], shared, numbers, hunch)


class Clues:
    """A batch of tweets. Facts about a word are held once, in the order of `words`, whose first is for padding."""

    def __init__(self, tweets: Sequence[Sequence[str]]) -> None:
        self.tweets = [[plain(token) for token in tweet] for tweet in tweets]
        self.lengths = [len(tweet) for tweet in tweets]
        rows = {token: row for row, token in enumerate(dict.fromkeys(chain([""], *self.tweets)))}
        self.words = [describe(token) for token in rows]
        self.numbers = np.array([word.numbers for word in self.words], np.float32)

        edge = [0] * REACH
        padded = np.array([*chain.from_iterable([*edge, *(rows[t] for t in tweet)] for tweet in self.tweets), *edge])
        places = np.arange(sum(self.lengths)) + REACH * np.repeat(np.arange(1, len(tweets) + 1), self.lengths)
        self.windows = padded[places[:, None] + np.arange(-REACH, REACH + 1)]  # a row a token: it and its neighbours
        self.ids = self.windows[:, REACH]
        # Scores by token and label that the models start from and correct. They carry a corpus's first few labels.
        self.prior = np.array([word.hunch for word in self.words], np.float32)[self.ids, None] * HUNCH_WEIGHTS

        self.contexts: list[tuple[str, ...]] = []  # a token's features that depend on its tweet
        settings: list[tuple[float, ...]] = []
        for tweet in self.tweets:
            described = [self.words[rows[token]] for token in tweet]
            casing = _casing(described)
            opens = [True, *(word.case == "@" or word.lower[-1:] in '.!?:"' for word in described)][:-1]
            self.contexts += _contexts(described, pos.tag(tweet), casing, opens)
            settings += [(*casing, first) for first in opens]
        self.settings = np.array(settings, np.float32).reshape(-1, 5)  # a token's numbers that depend on its tweet


def matrix(features: Sequence[Sequence[str]], columns: dict[str, int]) -> csr_array:
    """Counts each row's features. Those that `columns` lacks are left out."""
    found = np.fromiter(map(columns.get, chain.from_iterable(features), repeat(-1)), np.int32)
    known = found >= 0
    ends = np.cumsum([0, *map(len, features)])
    pointers = np.concatenate([[0], known.cumsum()])[ends]
    return csr_array((np.ones(pointers[-1], np.float32), found[known], pointers), (len(features), len(columns)))


def frequent(features: Iterable[Sequence[str]], weights: Iterable[float], least: float) -> dict[str, int]:
    """Numbers the features whose rows' weights add up to `least`."""
    totals: dict[str, float] = defaultdict(float)
    for row, weight in zip(features, weights, strict=True):
        for name in row:
            totals[name] += weight
    return numbered(name for name, total in totals.items() if total >= least)


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: column for column, name in enumerate(names)}


def _casing(tweet: Sequence[Word]) -> tuple[float, float, float, float]:
    """The shares of a tweet's words that are capitalised, in capitals and needlessly capitalised; and if none is."""
    cases = [word.case for word in tweet if word.case in "UCml" and word.lower not in ("rt", LINK)]
    common = [word.case != "l" for word in tweet if word.case in "UCml" and word.odds < -1.5 and len(word.lower) > 1]
    size, lower = len(cases) or 1, cases.count("l")
    return 1 - lower / size, cases.count("U") / size, sum(common) / (len(common) + 1), lower == len(cases)


def _contexts(
    tweet: Sequence[Word], tags: list[str], casing: tuple[float, ...], opens: list[bool]
) -> Iterator[tuple[str, ...]]:
    style = "upper" if casing[1] > 0.6 else "title" if casing[2] > 0.4 else "lower" if casing[3] else "normal"
    lowers = ["^", "^", *(word.lower for word in tweet), "$", "$"]
    cases, tags = f"^{''.join(word.case for word in tweet)}$", ["^", *tags, "$"]
    pairs = list(map(" ".join, pairwise(lowers)))
    for i, word in enumerate(tweet):
        yield (
            f"style,case,opens={style},{word.case},{opens[i]:d}",
            f"style,case,odds={style},{word.case},{round(word.odds) // 2}",
            f"style,cases={style},{cases[i : i + 3]}",
            f"cases={cases[i : i + 3]}",
            f"pos={tags[i + 1]}",
            f"pos-1={tags[i]}",
            f"pos+1={tags[i + 2]}",
            f"pos-1,pos={tags[i]},{tags[i + 1]}",
            f"pos,pos+1={tags[i + 1]},{tags[i + 2]}",
            f"word-2={lowers[i]}",
            f"word+2={lowers[i + 4]}",
            f"word-1,case={lowers[i + 1]},{word.case}",
            f"pair-1={pairs[i + 1]}",
            f"pair+1={pairs[i + 2]}",
        )
