"""Candidates: what counts as a verb plus particles, and the index in which triage looks them up."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotator import limits
from annotator.errors import GoldsiftError

# Words that can follow the object, as in "bring it up".
ADVERBS = frozenset(
    """aback aboard about abroad across adrift afoul aground ahead aloft along apart around ashore aside astray asunder
    away back backward backwards behind by down forth forward forwards home in off on out over overboard round through
    together under up""".split()  # noqa: SIM905
)
PREPOSITIONS = frozenset(
    """above after against alongside amid among amongst as at atop before below beneath beside between beyond during for
    from inside into like near of onto outside outta past throughout till to toward towards underneath until unto upon
    via with within without""".split()  # noqa: SIM905
)
PARTICLES = ADVERBS | PREPOSITIONS

# These can follow the object too, but straight after a verb they mostly open a prepositional phrase.
_MOSTLY_PREPOSITIONS = frozenset({"aboard", "about", "across", "afoul", "behind", "by", "on", "through", "under"})
_VERB = re.compile(r"'?[^\W\d_]+(?:['-][^\W\d_]+)*")  # "'fess up", "double-check on"
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
_LONGEST_VERB = 40


class Entry(NamedTuple):
    phrase: str
    separable: bool | None = None  # None: not given


def parse_phrase(text: str) -> str:
    """The phrase in lower case with single spaces, if it is a verb plus particles."""
    words = unicodedata.normalize("NFKC", text).translate(_INVISIBLE).replace("’", "'").lower().split()
    if len(words) > 2 and words[0] == "to":  # as dictionaries cite verbs
        del words[0]
    phrase = " ".join(words)
    if len(words) < 2:
        why = "it needs a verb and at least one particle, as in 'bring up'"
    elif not _VERB.fullmatch(words[0]) or len(words[0]) > _LONGEST_VERB:
        why = f"{words[0][:_LONGEST_VERB]!r} is not a verb"
    elif other := next((word for word in words[1:] if word not in PARTICLES), None):
        why = f"{other[:_LONGEST_VERB]!r} is not a particle or a preposition"
    elif len(words) > 1 + limits.PHRASE_PARTICLES:
        why = f"it has more than {limits.PHRASE_PARTICLES} particles"
    else:
        return phrase
    raise GoldsiftError(f"{phrase[:80]!r} is not a verb plus particles: {why}")


def is_phrase(text: str) -> bool:
    """Whether the text is a verb plus particles, spelled as the lexicon spells it."""
    try:
        return parse_phrase(text) == text
    except GoldsiftError:
        return False


def infer_separable(phrase: str, joined: int, split: int) -> bool:
    """Whether the object can stand in the gap, from the particle and the counts of joined and split positives."""
    particles = phrase.split()[1:]
    if len(particles) == 1 and particles[0] in ADVERBS:
        return split > 0 or particles[0] not in _MOSTLY_PREPOSITIONS
    return split >= 2 and split * 4 >= joined  # a stray adverb in the gap proves nothing


class Lexicon:
    """Phrases as `parse_phrase` spells them. `by_verb` leads from a verb and a first particle to the others."""

    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self._phrases: dict[str, None] = {}
        self.particles: set[str] = set()
        self.by_verb: dict[str, dict[str, list[tuple[str, list[str]]]]] = {}
        for phrase in phrases:
            self.add(phrase)

    def add(self, phrase: str) -> None:
        if phrase not in self._phrases:
            self._phrases[phrase] = None
            verb, first, *rest = phrase.split()
            self.particles.update([first, *rest])
            self.by_verb.setdefault(verb, {}).setdefault(first, []).append((phrase, rest))

    def __contains__(self, phrase: object) -> bool:
        return phrase in self._phrases

    def __iter__(self) -> Iterator[str]:
        return iter(self._phrases)

    def __len__(self) -> int:
        return len(self._phrases)
