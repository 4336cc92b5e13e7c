"""Entities by letter case and the dictionary, to fill in the editor before any model exists."""

import re
from itertools import groupby

from annotator.layers.entities import UNTYPED
from annotator.layers.nonstandard.dictionary import fold, in_dictionary, is_name, is_word
from annotator.layers.nonstandard.normalisers import by_convention, zipf_frequencies
from annotator.layers.settings import Settings
from annotator.text.sentence import Span

_CAPITALISED_WORDS = frozenset(
    """i i'm i'll i've i'd rt dm ok tv pm am god monday tuesday wednesday thursday friday saturday sunday mon tue tues
    wed thu thurs fri sat january february march april may june july august september october november december jan feb
    aug sep sept oct nov dec""".split()  # noqa: SIM905
)
_HANDLE = re.compile(r"\d*[^\W\d]")  # what follows @ or #, unlike "#1"
_FUNCTION_WORD = 5.7  # the Zipf frequency above which a capital does not make a name: "The", "You", "Just"


def suggest(tokens: list[str], settings: Settings) -> list[Span]:
    # Case tells no type. People are the commonest in tweets, so that is the guess where the corpus has it.
    tag = min(settings.entity_types or [UNTYPED], key=lambda name: name.lower() not in ("per", "person"))
    marks = "@" * settings.mentions_are_entities + "#" * settings.hashtags_are_entities
    found = [(index,) for index, token in enumerate(tokens) if token[:1] in marks and _HANDLE.match(token, 1)]
    return [Span(run, tag) for run in sorted([*found, *_names(tokens)])]


def _names(tokens: list[str]) -> list[tuple[int, ...]]:
    """Runs of capitalised words. Alone, or in a tweet cased like a headline, an ordinary word does not count."""
    words = [token for token in tokens if token.isalpha()]
    is_headline = len(words) > 4 and sum(word[0].isupper() for word in words) > 0.7 * len(words)
    is_part = _can_only_be_a_name if is_headline else _is_capitalised
    names = []
    for inside, indices in groupby(range(len(tokens)), key=lambda index: is_part(tokens[index])):
        run = tuple(indices)
        if not inside:
            continue
        opens_sentence = run[0] == 0 or not (is_word(tokens[run[0] - 1]) or tokens[run[0] - 1] in ",&@")
        if opens_sentence and zipf_frequencies().get(fold(tokens[run[0]]), 0) > _FUNCTION_WORD:
            run = run[1:]
        is_phrase = len(run) > 1 and not all(tokens[index].isupper() for index in run)
        if is_phrase or (len(run) == 1 and _can_only_be_a_name(tokens[run[0]])):
            names.append(run)
    return names


def _is_capitalised(token: str) -> bool:
    cased = token[:1].isupper() or token[1:2].isupper()
    return cased and is_word(token) and fold(token) not in _CAPITALISED_WORDS and not _is_slang(token)


def _is_slang(token: str) -> bool:
    return not in_dictionary(token) and bool(by_convention(token))


def _can_only_be_a_name(token: str) -> bool:
    return _is_capitalised(token) and len(token) > 1 and (is_name(token) or not in_dictionary(token))
