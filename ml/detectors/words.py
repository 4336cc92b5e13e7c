"""What large bodies of English say about a word: its frequency, its usual case and its Brown cluster.

The tables come with wordfreq and spacy-lookups-data. Each loads on first use.
"""

import gzip
import re
from array import array
from collections.abc import Iterator
from functools import cache
from io import BufferedReader
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import msgpack
import orjson

from annotator.text.resources import package_file

FORMS = 300_000  # spaCy's tables list a million forms, commonest first; the rest are mostly noise
UNSEEN = -18.5  # the log probability of a form beyond those, just under that of the last one
_PIECE = 10_000
_REPEATS = re.compile(r"(.)(?=\1\1)")


def frequency(word: str) -> float:
    """The Zipf frequency, in any case: 7.7 for "the", 3 for once in a million words, 0 for an unknown word."""
    return _frequencies("large_en").get(word.lower(), 0.0)


def foreign_frequency(word: str) -> float:
    """The highest Zipf frequency in the languages most often mixed into English tweets, or 0 if that is under 3."""
    return _frequencies("small_es", "small_pt", "small_fr", "small_id", "small_fil").get(word.lower(), 0.0)


def log_probability(form: str) -> float:
    """The natural log of the probability of exactly this form, case included, in web comments."""
    ranks, log_probabilities, _ = _forms()
    return log_probabilities[ranks.get(form, -1)]


def casing_odds(word: str) -> float:
    """The log odds of the capitalised form against the lower-case one: high for names, 0 for an unknown word."""
    return log_probability(word.capitalize()) - log_probability(word.lower())


def capitals_odds(word: str) -> float:
    """The log odds of the form in capitals against the lower-case one: high for acronyms."""
    return log_probability(word.upper()) - log_probability(word.lower())


def cluster(form: str) -> str:
    """The Brown cluster of exactly this form as a path of 0s and 1s, or "". Shorter prefixes are coarser clusters."""
    ranks, _, clusters = _forms()
    number = clusters[ranks.get(form, -1)]
    return f"{number:018b}"[::-1] if number else ""  # spaCy keeps the first branch in the lowest bit


def is_variant(word: str) -> bool:
    """Whether spaCy respells the word, as it does British spellings."""
    return word.lower() in _variants()


def shape(word: str) -> str:
    """The kinds of the characters, with runs cut to two: "Xxx" for "Paris", "dxx" for "2moro"."""
    kinds = "".join(["X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word])
    return _REPEATS.sub("", kinds)


@cache
def _frequencies(*lists: str) -> dict[str, float]:
    """Each word's highest frequency in some of wordfreq's lists, read without importing it."""
    table: dict[str, float] = {}
    packed = [package_file("wordfreq", f"data/{name}.msgpack.gz").read_bytes() for name in lists]
    bins = [enumerate(msgpack.unpackb(gzip.decompress(each))[1:]) for each in packed]
    for centibels, words in sorted(chain(*bins), key=lambda pair: -pair[0]):
        table.update(dict.fromkeys(words, 9 - centibels / 100))
    return table


@cache
def _variants() -> frozenset[str]:
    return frozenset(orjson.loads(gzip.decompress(_spacy_table("en_lexeme_norm").read_bytes())))


def _spacy_table(name: str) -> Path:
    return package_file("spacy_lookups_data", f"data/{name}.json.gz")


@cache
def _forms() -> tuple[dict[str, int], "array[float]", "array[int]"]:
    """Each form's rank, and by rank its log probability and cluster. The last entries are for unknown forms."""
    ranks: dict[str, int] = {}
    log_probabilities, clusters = array("f"), array("I")
    for some, their_clusters in zip(_commonest("en_lexeme_prob"), _commonest("en_lexeme_cluster"), strict=True):
        ranks.update(zip(some, count(len(log_probabilities))))
        log_probabilities.extend(some.values())
        clusters.extend(their_clusters[form] for form in some)
    log_probabilities.append(UNSEEN)
    clusters.append(0)
    return ranks, log_probabilities, clusters


def _commonest(table: str) -> Iterator[dict[str, Any]]:
    """The start of one of spaCy's tables, a JSON object with an entry a line, in pieces that take little memory."""
    with gzip.open(_spacy_table(table)) as file:
        lines = islice(BufferedReader(file), 1, None)
        for _ in range(FORMS // _PIECE):
            yield orjson.loads(b"{" + b"".join(islice(lines, _PIECE)).rstrip(b",\n") + b"}")
