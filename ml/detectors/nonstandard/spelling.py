"""What the dictionary, the word statistics and the normalisers say about one token, whatever the corpus."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from jellyfish import metaphone
from rapidfuzz.distance import OSA, Prefix

from annotator.layers.nonstandard.dictionary import dictionary_words, in_dictionary, is_name, is_word
from annotator.layers.nonstandard.normalisers import (
    CACHED_WORDS,
    NORMALISERS,
    by_abbreviation,
    by_convention,
    by_sound,
    by_spelling,
)
from annotator.layers.nonstandard.slang import RESPELLINGS, is_slang, squeezed
from ml.detectors import words
from ml.detectors.nonstandard.common import candidates
from ml.detectors.nonstandard.paper_features import VOWEL_RUNS, letter_log_probability

SYMBOL, MENTION, HASHTAG, LINK, NUMBER, WORD = range(6)  # the kinds of token
LONGEST_WORD = 40
_SIGNS = {"@": MENTION, "#": HASHTAG}
_TRIPLE = re.compile(r"(.)\1\1")
_LAUGHTER = re.compile(r"(?:[hjkw][aeiouk]+){2}|^(?:[aeiou]+[hw]+|h?m+|u+g+h+|x[ox]+)$")


class Spelling(NamedTuple):
    """The defaults describe a token that is no word."""

    kind: float = SYMBOL
    length: float = 0
    word_class: float = 0  # a kind, 6 to 11 for punctuation, or 12 and up for a coarse Brown cluster
    frequency: float = 0
    foreign: float = 0  # how much commoner it is in another language
    known: float = 0
    unknown: float = 0
    name: float = 0
    slang: float = 0
    respelling: float = 0
    variant: float = 0
    casing_odds: float = 0
    cluster: float = 0
    # The rest are filled only for words outside the dictionary.
    capitals_odds: float = 0
    chattiness: float = 0  # how much commoner it is in web comments than in text at large
    letters: float = 0
    vowels: float = 0
    digits: float = 0
    apostrophe: float = 0
    foreign_letters: float = 0
    stretched: float = 0
    doubled_end: float = 0
    laughter: float = 0
    # These describe standard words that it might stand for, mostly by their frequency.
    repaired: float = 0
    repair_gain: float = -9
    compound: float = 0
    stem: float = 0
    neighbours: float = 0
    one_edit: float = 0
    homophone: float = 0
    abbreviated: float = 0
    agreement: float = 0
    best: float = 0
    best_gain: float = 0
    best_edits: float = 0
    best_length: float = 0
    best_sound: float = 0
    best_name: float = 0
    kinship: float = 0  # how deep its Brown cluster agrees with a candidate's


@lru_cache(maxsize=CACHED_WORDS)
def spelling(word: str) -> Spelling:
    """`word` is folded."""
    if len(word) > LONGEST_WORD or not is_word(word):
        kind = LINK if "://" in word else NUMBER if word[:1].isdigit() else _SIGNS.get(word[:1], SYMBOL)
        return Spelling(kind, len(word), word_class=kind or 7 + ":.,!?".find(word[:1]))
    frequency, known, cluster = words.frequency(word), in_dictionary(word), words.cluster(word)
    return Spelling(
        kind=WORD,
        length=len(word),
        word_class=12 + int(cluster[:6], 2) if cluster else WORD,
        frequency=frequency,
        foreign=words.foreign_frequency(word) - frequency,
        known=known,
        unknown=not known,
        name=is_name(word),
        slang=is_slang(word),
        respelling=word in RESPELLINGS,
        variant=words.is_variant(word),
        casing_odds=words.casing_odds(word),
        cluster=int(cluster or "0", 2),
        **({} if known else _letters(word, frequency) | _resemblance(word, frequency, cluster)),
    )


def _commonest(forms: Iterable[str]) -> float:
    return max(map(words.frequency, forms), default=0)


def _letters(word: str, frequency: float) -> dict[str, float]:
    return {
        "capitals_odds": words.capitals_odds(word),
        "chattiness": words.log_probability(word) / 2.3 + 9 - frequency,
        "letters": letter_log_probability(word),
        "vowels": sum(map(len, VOWEL_RUNS.findall(word))) / len(word),
        "digits": sum(map(str.isdigit, word)),
        "apostrophe": "'" in word,
        "foreign_letters": not word.isascii(),
        "stretched": bool(_TRIPLE.search(word)),
        "doubled_end": word[-1] == word[-2:-1],
        "laughter": bool(_LAUGHTER.search(word)),
    }


def _resemblance(word: str, frequency: float, cluster: str) -> dict[str, float]:
    known = dictionary_words()
    halves = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1) if word[:cut] in known]
    repaired = _commonest(form for form in by_convention(word) if form != word)
    evidence = {
        "repaired": repaired,
        "repair_gain": repaired - frequency if repaired else -9,
        "compound": max((min(map(words.frequency, pair)) for pair in halves if pair[1] in known), default=0),
        "stem": len(halves[-1][0]) / len(word) if halves else 0,
    }
    if normals := candidates(word):
        best, near = normals[0], by_spelling(word)
        evidence |= {
            "neighbours": len(near),
            "one_edit": _commonest(other for other in near[:5] if OSA.distance(word, other) == 1),
            "homophone": _commonest(by_sound(word)[:2]),
            "abbreviated": _commonest(by_abbreviation(word)[:2]),
            "agreement": sum(best in normalise(word)[:1] for normalise in NORMALISERS.values()),
            "best": words.frequency(best),
            "best_gain": words.frequency(best) - frequency,
            "best_edits": OSA.normalized_distance(squeezed(word), squeezed(best)),
            "best_length": len(best) - len(word),
            "best_sound": word.isascii() and metaphone(word) == metaphone(best),
            "best_name": words.casing_odds(best),
            "kinship": max(Prefix.similarity(cluster, words.cluster(other)) for other in normals),
        }
    return evidence
