"""What large bodies of English say about a word: its frequency, its usual case and its Brown cluster.

The tables come with wordfreq and spacy-lookups-data. Each loads on first use.
"""

import gzip
import re
from array import array
from functools import cache
from importlib.resources import files
from itertools import islice

import orjson

FORMS = 300_000  # spaCy's tables list a million forms, commonest first; the rest are mostly noise
UNSEEN = -18.5  # the log probability of a form beyond those, just under that of the last one
_REPEATS = re.compile(r"(.)\1{2,}")


def frequency(word: str) -> float:
    """The Zipf frequency, in any case: 7.7 for "the", 3 for once in a million words, 0 for an unknown word."""
    return _frequencies().get(word.lower(), 0.0)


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
    return f"{number:016b}"[::-1] if number else ""  # spaCy keeps the first branch in the lowest bit


def shape(word: str) -> str:
    """The kinds of the characters, with runs cut to two: "Xxx" for "Paris", "dxx" for "2moro"."""
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word)
    return _REPEATS.sub(r"\1\1", kinds)


@cache
def _frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_list

    table: dict[str, float] = {}
    for centibels, words in enumerate(get_frequency_list("en", "large")):
        table.update(dict.fromkeys(words, 9 - centibels / 100))
    return table


@cache
def _forms() -> tuple[dict[str, int], "array[float]", "array[int]"]:
    """Each form's rank, and by rank its log probability and cluster. The last entries are for unknown forms."""
    probabilities, clusters = _commonest("en_lexeme_prob"), _commonest("en_lexeme_cluster")
    return (
        {form: rank for rank, form in enumerate(probabilities)},
        array("f", [*probabilities.values(), UNSEEN]),
        array("I", [*(int(clusters.get(form, 0)) for form in probabilities), 0]),
    )


def _commonest(table: str) -> dict[str, float]:
    """Parses only the start of one of spaCy's tables, a JSON object with an entry a line."""
    with files("spacy_lookups_data").joinpath("data", f"{table}.json.gz").open("rb") as packed:
        start = b"".join(islice(gzip.open(packed), FORMS + 1))
    return orjson.loads(start.rstrip(b",\n") + b"}")
