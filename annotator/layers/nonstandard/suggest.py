"""Non-standard words by the dictionary alone, to fill in the editor before any model exists."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from annotator.layers.nonstandard import TAG
from annotator.layers.nonstandard.dictionary import fold, in_dictionary, is_word, own_words
from annotator.layers.nonstandard.normalisers import CACHED_WORDS, by_convention, normal_forms, zipf_frequencies
from annotator.layers.nonstandard.slang import ACRONYMS, RESPELLINGS, is_slang
from annotator.layers.settings import Settings
from annotator.text.sentence import Span

_INTERJECTION = re.compile(r"rt|a*(h+[aei]+){2,}h*|a+[hw]+|[hm]m+|u+[hm]+|u+g+h+|o+h+|e+w+|y+a+y+|w+o{2,}|x+|(xo)+|z+")
_BRITISH = (
    ("our", "or"),
    ("is", "iz"),
    ("ys", "yz"),
    ("tre", "ter"),
    ("ence", "ense"),
    ("lled", "led"),
    ("lling", "ling"),
)
_STRETCHED = re.compile(r"([a-z])\1\1|([a-z])\2$")
_VOWELS = re.compile("[aeiou]")
_FREQUENT = 4.3  # on the Zipf scale: 20 uses in a million words
_COMMON = 3.3  # the Zipf frequency above which a word that the dictionary lacks is taken for a name or a new word


def suggest(tokens: list[str], settings: Settings) -> list[Span]:
    extra, spans = own_words(settings), []
    for index, token in enumerate(tokens):
        word = fold(token)
        if not is_word(token) or word in extra or word.removesuffix("'s") in extra:
            continue
        marked, normal = _judge(word)
        if is_slang(word):
            marked = settings.slang_is_nonstandard
        elif _is_cased_as_a_name(tokens, index) and not (normal and by_convention(word)):
            marked = False
        if marked:
            spans.append(Span((index,), TAG, normal))
    return spans


def _is_cased_as_a_name(tokens: list[str], index: int) -> bool:
    return not tokens[index].islower() and any(token.islower() for token in tokens if token[0].isalpha())


@lru_cache(maxsize=CACHED_WORDS)
def _judge(word: str) -> tuple[bool, str | None]:
    """Whether the word looks non-standard, and its normal form where that is fairly sure."""
    if listed := RESPELLINGS.get(word) or ACRONYMS.get(word):
        return True, listed
    if in_dictionary(word) or len(word) < 3 or _INTERJECTION.fullmatch(word) or _is_british(word):
        return False, None
    if (conventional := by_convention(word)) and (_STRETCHED.search(word) or not word.endswith(("a", "as", "ah"))):
        return True, conventional[0]
    if zipf_frequencies().get(word, 0) > _COMMON or "-" in word:
        return False, None
    near = [candidate for candidate in normal_forms(word, 3) if _is_slip(word, candidate)]
    return bool(near), near[0] if len(near) == 1 and len(word) > 5 else None


def _is_slip(word: str, candidate: str) -> bool:
    """Whether the word is a frequent word that lost its vowels or, if it is long, has one typing error."""
    if zipf_frequencies().get(candidate, 0) < (_FREQUENT if len(word) < 8 else 0) or word[0] != candidate[0]:
        return False
    if len(word) > 5:
        return OSA.distance(word, candidate) == 1
    return len(candidate) > len(word) and word[1:] == _VOWELS.sub("", candidate[1:])


def _is_british(word: str) -> bool:
    return len(word) > 5 and any(uk in word and in_dictionary(word.replace(uk, us)) for uk, us in _BRITISH)
