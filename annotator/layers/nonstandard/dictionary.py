"""Which words are in vocabulary: Hunspell's en_US list, as spylls installs it, in any letter case."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from annotator.layers.nonstandard import TAG
from annotator.layers.settings import Settings
from annotator.text.resources import package_file
from annotator.text.sentence import Span

IN_VOCABULARY, CORRECT_OOV, ILL_OOV = WORD_CLASSES = ("IV", "correct-OOV", TAG)

# Hunspell lists every letter and most pairs of letters as symbols, which would make "u", "ur" and "im" standard.
_SHORT_WORDS = """a i ad ah am an as at aw ax be by do dr eh ex go ha he hi id if in is it ma me mr ms my no of oh ok on
    or ow ox pa pc pi pm so to tv uh uk um up us we"""
_CLITICS = "'s 'm 'd 're 've 'll n't"  # tokens of their own in some corpora

_WORD = re.compile(r"['’]?[^\W_]+(?:['’-][^\W_]+)*['’]?|[a-z]/[a-z]?", re.IGNORECASE)
_NOT_A_WORD = re.compile(r"[\d'’-]+(?:st|nd|rd|th|am|pm|s|k)?|x+d+|8-?[dp]", re.IGNORECASE)


def fold(word: str) -> str:
    """The spelling under which a word is looked up."""
    return word.lower().replace("’", "'")


def is_word(token: str) -> bool:
    """False for mentions, hashtags, URLs, emoji, emoticons, numbers and punctuation."""
    return bool(_WORD.fullmatch(token)) and not _NOT_A_WORD.fullmatch(token)


def in_dictionary(word: str, extra: Container[str] = ()) -> bool:
    """`extra` holds a corpus's own words, as written or in lower case."""
    folded, known = fold(word), dictionary_words()
    if folded in known or word in extra or folded in extra:
        return True
    if folded.endswith(("'s", "s'")):
        owner = folded[: folded.rindex("'")]
        return owner in known or owner in extra
    return "-" in folded and all(part in known or part in extra for part in folded.split("-"))


def own_words(settings: Settings) -> set[str]:
    return {fold(word) for word in settings.words}


def word_classes(tokens: Sequence[str], spans: Iterable[Span], settings: Settings) -> list[str]:
    """Marked words are ill-OOV, even where the dictionary has their spelling. It divides the other tokens."""
    marked, extra = {index for span in spans for index in span.tokens}, own_words(settings)
    return [
        ILL_OOV if index in marked else IN_VOCABULARY if in_dictionary(token, extra) else CORRECT_OOV
        for index, token in enumerate(tokens)
    ]


def dictionary_words() -> frozenset[str]:
    """Every inflected form, in lower case."""
    return _load()[0]


def is_name(word: str) -> bool:
    """Whether the dictionary has the word only with a capital, as it has "London" and "NASA"."""
    return fold(word) in _load()[1]


class _Affix(NamedTuple):
    strip: int
    add: str
    condition: re.Pattern[str]


@cache
def _load() -> tuple[frozenset[str], frozenset[str]]:
    """Expands the list here, because spylls can test a word but cannot list the words."""
    prefixes, suffixes = _affixes()
    common: list[str] = []
    names: list[str] = []
    for line in _hunspell_lines("dic")[1:]:
        entry, _, flags = line.partition("/")
        stem = entry.lower()
        forms = [stem]
        for flag in flags:
            for strip, add, condition in suffixes.get(flag, ()):
                if condition.search(stem[-2:]):
                    forms.append(stem[: len(stem) - strip] + add)
        forms += [prefixes[flag] + form for flag in flags if flag in prefixes for form in forms]
        (common if entry == stem else names).extend(forms)
    words = frozenset([word for word in common + names if len(word) > 2] + f"{_SHORT_WORDS} {_CLITICS}".split())
    return words, frozenset(set(names).difference(common) & words)


def _affixes() -> tuple[dict[str, str], dict[str, list[_Affix]]]:
    prefixes: dict[str, str] = {}
    suffixes: dict[str, list[_Affix]] = defaultdict(list)
    for line in _hunspell_lines("aff"):
        match line.split():
            case ["PFX", flag, _, add, _]:
                prefixes[flag] = add
            case ["SFX", flag, strip, add, condition] if add != "'s":  # any word may take a possessive
                suffixes[flag].append(_Affix(len(strip.strip("0")), add, re.compile(condition + "$")))
    return prefixes, suffixes


def _hunspell_lines(suffix: str) -> list[str]:
    return package_file("spylls", f"hunspell/data/en/en_US.{suffix}").read_text(encoding="utf-8").splitlines()
