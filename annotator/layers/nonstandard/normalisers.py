"""Candidate normal forms of a word, best first and in lower case. A standard word is a candidate for itself."""

import gzip
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from itertools import groupby, product
from string import ascii_lowercase

import msgpack
from jellyfish import metaphone
from rapidfuzz import process
from rapidfuzz.distance import OSA

from annotator.layers.nonstandard.dictionary import dictionary_words, fold
from annotator.layers.nonstandard.slang import ACRONYMS, RESPELLINGS, SLURS
from annotator.text.resources import package_file

MOST_CANDIDATES = 20
CACHED_WORDS = 30_000

_DIGIT_SOUNDS = str.maketrans({"0": "o", "1": "one", "2": "to", "3": "e", "4": "for", "8": "ate"})
_ENDINGS = (("in", "ing"), ("in'", "ing"), ("n", "ing"), ("z", "s"), ("a", "er"), ("ah", "er"), ("as", "ers"))
_REPEAT = re.compile(r"(.)\1+")
_STRETCH = re.compile(r"([a-z])\1\1+")
_VOWELS = str.maketrans("", "", "aeiou'")


@cache
def zipf_frequencies() -> dict[str, float]:
    """wordfreq's 29,000 commonest words, commonest first, as log10 of uses in a billion words."""
    bins = msgpack.unpackb(gzip.decompress(package_file("wordfreq", "data/small_en.msgpack.gz").read_bytes()))[1:]
    return {word: 9 - centibels / 100 for centibels, words in enumerate(bins) for word in words}


@cache
def _vocabulary() -> dict[str, float]:
    known, barred = dictionary_words(), SLURS.union(RESPELLINGS)
    return {word: zipf for word, zipf in zipf_frequencies().items() if word in known and word not in barred}


@cache
def _index(key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for word in _vocabulary():
        groups[key(word)].append(word)
    return dict(groups)


def _initial_and_length(word: str) -> tuple[str, int]:
    return word[0], len(word)


def _skeleton(word: str) -> str:
    """The first letter and the later consonants, each run as one."""
    return "".join([letter for letter, _ in groupby(word[:1] + word[1:].translate(_VOWELS))])


def _cost(word: str, candidate: str) -> float:
    """An edit weighs as much as a hundredfold frequency. Writers readily drop letters, but keep the first sound."""
    if word == candidate:
        return -10.0
    written, meant = word.replace("ph", "f"), candidate.replace("ph", "f")
    distance = OSA.distance(written, meant)
    weight = 0.7 if distance == len(meant) - len(written) else 2.0
    return distance * weight + (written[:1] != meant[:1]) - _vocabulary()[candidate]


def _ranked(word: str, candidates: Iterable[str]) -> list[str]:
    return sorted(set(candidates), key=lambda candidate: (_cost(word, candidate), candidate))[:MOST_CANDIDATES]


def _unstretched(word: str) -> str:
    return _STRETCH.sub(r"\1\1", fold(word))


@lru_cache(maxsize=CACHED_WORDS)
def by_spelling(word: str) -> list[str]:
    """Words one edit away, or two from a longer word with the same first letter: "beleive"."""
    word = _unstretched(word)
    if not word:
        return []
    edits, index, vocabulary = 1 if len(word) < 5 else 2, _index(_initial_and_length), _vocabulary()
    near = [
        candidate
        for length in range(len(word) - edits, len(word) + edits + 1)
        for candidate, _, _ in process.extract(
            word, index.get((word[0], length), ()), scorer=OSA.distance, score_cutoff=edits, limit=MOST_CANDIDATES
        )
    ]
    other_initials = [letter + rest for letter in ascii_lowercase for rest in (word, word[1:])]
    other_initials += [word[1:], word[1::-1] + word[2:]]
    return _ranked(word, near + [candidate for candidate in other_initials if candidate in vocabulary])


@lru_cache(maxsize=CACHED_WORDS)
def by_sound(word: str) -> list[str]:
    """Words with the same Metaphone code, digits read aloud: "fone", "2morow"."""
    spoken = _unstretched(word).translate(_DIGIT_SOUNDS)
    code = metaphone(spoken) if spoken.isascii() else ""
    return _ranked(spoken, _index(metaphone).get(code, [])[: 2 * MOST_CANDIDATES]) if code else []


@lru_cache(maxsize=CACHED_WORDS)
def by_abbreviation(word: str) -> list[str]:
    """Words with the same consonants, whatever was dropped or repeated: "pls", "goood"."""
    word = _unstretched(word)
    return _ranked(word, _index(_skeleton).get(_skeleton(word), [])[: 2 * MOST_CANDIDATES])


@lru_cache(maxsize=CACHED_WORDS)
def by_convention(word: str) -> list[str]:
    """Known short forms, stretched letters, dropped apostrophes and spoken endings: "u", "sooo", "dont", "goin"."""
    word, vocabulary = fold(word), _vocabulary()
    spellings = _shortenings(word)
    listed = [normal for form in spellings if (normal := RESPELLINGS.get(form) or ACRONYMS.get(form))]
    standard = sorted((form for form in spellings if form in vocabulary), key=lambda form: -vocabulary[form])
    repaired = [word[:-cut] + "'" + word[-cut:] for cut in (1, 2) if not word.endswith("s")]
    for form in spellings:
        repaired += [form.removesuffix(said) + full for said, full in _ENDINGS if form.endswith(said) and len(form) > 3]
    first, second = (listed, standard) if word in RESPELLINGS or word in ACRONYMS else (standard, listed)
    return list(dict.fromkeys(first + second + [form for form in repaired if form in vocabulary]))


def _shortenings(word: str) -> list[str]:
    """The word, then its spellings with each of the first four runs of a letter as two letters or one."""
    pieces = _REPEAT.split(word, maxsplit=4)
    choices = [(piece * 2, piece) if position % 2 else (piece,) for position, piece in enumerate(pieces)]
    return list(dict.fromkeys([word, *map("".join, product(*choices))]))


NORMALISERS: dict[str, Callable[[str], list[str]]] = {
    "convention": by_convention,
    "spelling": by_spelling,
    "sound": by_sound,
    "abbreviation": by_abbreviation,
}


def normal_forms(word: str, limit: int = 8) -> list[str]:
    """The normalisers' candidates as one list, without the word itself. Agreement between them raises a candidate."""
    spelling = _unstretched(word).translate(_DIGIT_SOUNDS)
    costs: dict[str, float] = {}
    for normalise in (by_spelling, by_sound, by_abbreviation):
        for candidate in normalise(word):
            costs[candidate] = costs[candidate] - 0.5 if candidate in costs else _cost(spelling, candidate)
    merged = dict.fromkeys([*by_convention(word), *sorted(costs, key=costs.__getitem__)])
    return [candidate for candidate in merged if candidate != fold(word)][:limit]
