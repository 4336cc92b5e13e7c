"""Conventional short forms that no spelling rule recovers. The lists were written by a model, from no corpus."""

import re
from pathlib import Path

from annotator.layers.nonstandard.dictionary import in_dictionary

_REPEATED = re.compile(r"(.)(?=\1)")


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _table(name: str) -> dict[str, str]:
    """Each form's normal form, from lines such as "please: pls plz"."""
    lines = (line.split(":") for line in _read(name).splitlines())
    return {form: normal for normal, forms in lines for form in forms.split()}


RESPELLINGS = _table("respellings.txt")
"""Other spellings and clippings of standard words."""
ACRONYMS = _table("acronyms.txt")
"""Chat acronyms, which corpora treat differently: see `Settings.slang_is_nonstandard`."""
SLURS = frozenset(word + plural for word in _read("slurs.txt").split() for plural in ("", "s"))
"""Never offered as a normal form, unless a corpus's own labels give it."""


def is_slang(word: str) -> bool:
    """Whether a word in lower case is a chat acronym, even a stretched one: "lol", "lmaooo"."""
    return word in ACRONYMS or (len(word) > 3 and not in_dictionary(word) and squeezed(word) in ACRONYMS)


def squeezed(word: str) -> str:
    """Each run of a letter as one letter."""
    return _REPEATED.sub("", word)
