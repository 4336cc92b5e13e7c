"""Features 2 to 16 of Li and Liu (2015). Each name starts with its number there; feature 1 is in `three_way`."""

import math
import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cache, lru_cache

from rapidfuzz.distance import LCSseq

from annotator.layers.nonstandard.dictionary import dictionary_words, fold, is_word
from annotator.layers.nonstandard.normalisers import CACHED_WORDS, NORMALISERS

VOWEL_RUNS = re.compile("[aeiou]+")
CONSONANT_RUNS = re.compile("[b-df-hj-np-tv-z]+")
_FOUR_ALIKE = re.compile(r"(.)\1{3}")


@lru_cache(maxsize=CACHED_WORDS)
def paper_features(token: str) -> tuple[str, ...]:
    """Numbers are binned, since the models are linear. Mentions, links and punctuation are not normalised."""
    word = fold(token)
    if not is_word(token):
        return f"2={word}", "2=not a word"
    vowels, consonants = VOWEL_RUNS.findall(word), CONSONANT_RUNS.findall(word)
    features = [
        f"2={word}",
        f"3={token[0].isupper()}",
        f"4={min(len(word), 12)}",
        f"5={min(len(vowels), 5)}",
        f"6={min(len(consonants), 5)}",
        f"7={min(max(map(len, vowels), default=0), 5)}",
        f"8={min(max(map(len, consonants), default=0), 5)}",
        f"9={bool(_FOUR_ALIKE.search(word))}",
        f"10={round(2 * letter_log_probability(word))}",
    ]
    firsts: Counter[str] = Counter()
    for name, normalise in NORMALISERS.items():
        candidates = normalise(word)
        features += [
            f"11 {name}={bool(candidates)}",
            f"12 {name}={len(candidates).bit_length()}",
            f"13 {name}={word in candidates[:10]}",
        ]
        if candidates:
            first = candidates[0]
            firsts[first] += 1
            substring = len(word) if first == word else SequenceMatcher(None, word, first).find_longest_match().size
            features += [
                f"15 {name}={5 * substring // len(word)}",
                f"16 {name}={5 * LCSseq.similarity(word, first) // len(word)}",
            ]
    return *features, f"14={max(firsts.values(), default=0)}"


def letter_log_probability(word: str) -> float:
    """The mean log probability of a letter under a trigram model of the dictionary."""
    trigrams, histories, unseen = _letter_model()
    text = f"  {word} "
    total = 0.0
    for start in range(len(word) + 1):
        total += trigrams.get(text[start : start + 3]) or histories.get(text[start : start + 2], unseen)
    return total / (len(word) + 1)


@cache
def _letter_model() -> tuple[dict[str, float], dict[str, float], float]:
    """Add-one estimates: for each trigram, for an unseen letter after each pair, and after an unseen pair."""
    text = f"  {'  '.join(dictionary_words())} "
    counts = {"".join(letters): n for letters, n in Counter(zip(text, text[1:], text[2:], strict=False)).items()}
    counts = {trigram: n for trigram, n in counts.items() if not trigram.endswith("  ")}
    alphabet = len(set(text))
    totals: Counter[str] = Counter()
    for trigram, n in counts.items():
        totals[trigram[:2]] += n
    histories = {pair: -math.log(total + alphabet) for pair, total in totals.items()}
    trigrams = {trigram: math.log(n + 1) + histories[trigram[:2]] for trigram, n in counts.items()}
    return trigrams, histories, -math.log(alphabet)
