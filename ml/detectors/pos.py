"""Penn Treebank tags for raw text, by Brill's (1992) lexicon and contextual rules, which TextBlob ships."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from annotator.text.resources import package_file

REACH = 3  # how far a rule looks
EDGE = ["STAART"] * REACH  # the rules' name for what lies outside the sentence
WORD, TAG = 0, 1
# What each kind of rule compares its arguments with: a word or a tag, at any of these offsets.
TEMPLATES: dict[str, list[tuple[int, tuple[int, ...]]]] = {
    "PREVTAG": [(TAG, (-1,))],
    "NEXTTAG": [(TAG, (1,))],
    "PREV2TAG": [(TAG, (-2,))],
    "NEXT2TAG": [(TAG, (2,))],
    "PREV1OR2TAG": [(TAG, (-1, -2))],
    "NEXT1OR2TAG": [(TAG, (1, 2))],
    "PREV1OR2OR3TAG": [(TAG, (-1, -2, -3))],
    "NEXT1OR2OR3TAG": [(TAG, (1, 2, 3))],
    "SURROUNDTAG": [(TAG, (-1,)), (TAG, (1,))],
    "PREVBIGRAM": [(TAG, (-2,)), (TAG, (-1,))],
    "NEXTBIGRAM": [(TAG, (1,)), (TAG, (2,))],
    "CURWD": [(WORD, (0,))],
    "PREVWD": [(WORD, (-1,))],
    "NEXTWD": [(WORD, (1,))],
    "PREV1OR2WD": [(WORD, (-1, -2))],
    "NEXT1OR2WD": [(WORD, (1, 2))],
    "WDPREVTAG": [(TAG, (-1,)), (WORD, (0,))],
    "WDNEXTTAG": [(WORD, (0,)), (TAG, (1,))],
    "WDAND2AFT": [(WORD, (0,)), (WORD, (2,))],
    "WDAND2TAGBFR": [(TAG, (-2,)), (WORD, (0,))],
    "WDAND2TAGAFT": [(WORD, (0,)), (TAG, (2,))],
    "LBIGRAM": [(WORD, (-1,)), (WORD, (0,))],
    "RBIGRAM": [(WORD, (0,)), (WORD, (1,))],
}
GUESSES = [
    (re.compile(pattern), guess)
    for pattern, guess in [
        (r"https?:|www\.", "ADD"),
        (r"[@#]\w|[A-Z]", "NNP"),
        (r"\W*\d[\d\W]*$", "CD"),
        (r"[.!?]+$", "."),
        (r"\W+$", "SYM"),
        (r".*in[g']$", "VBG"),
        (r".*ed$", "VBN"),
        (r".*ly$", "RB"),
        (r".*(able|ible|al|ful|ic|ish|ive|less|ous)$", "JJ"),
        (r".*[^isu]s$", "NNS"),
    ]
]
# The lexicon gives a word's commonest tag only, so these are the other tags of common function words.
AMBIGUOUS = {
    "that": "IN DT WDT",
    "'s": "POS VBZ",
    "her": "PRP PRP$",
    "there": "EX RB",
    "like": "IN VB VBP",
    "more": "JJR RBR",
    "less": "JJR RBR",
    "most": "JJS RBS",
    "all": "DT PDT",
    **dict.fromkeys(["up", "down", "out", "off"], "IN RB RP"),
    **dict.fromkeys(["about", "as", "so"], "IN RB"),
    **dict.fromkeys(["put", "set", "cut", "hit", "let", "read", "shut", "hurt"], "VB VBP VBD VBN NN"),
    **dict.fromkeys(["come", "run", "become"], "VB VBP VBN"),
}


class Rule(NamedTuple):
    old: str
    new: str
    conditions: list[tuple[int, tuple[int, ...], str]]


def tag(tokens: Sequence[str]) -> list[str]:
    entries = [entry(token, index == 0) for index, token in enumerate(tokens)]
    tags = [*EDGE, *(first for first, _ in entries), *EDGE]
    columns = ([*EDGE, *tokens, *EDGE], tags)
    for index, (_, rules) in enumerate(entries, REACH):
        for old, new, conditions in rules:
            if tags[index] == old and _holds(conditions, columns, index):
                tags[index] = new
    return tags[REACH:-REACH]


def _holds(conditions: list[tuple[int, tuple[int, ...], str]], columns: tuple[list[str], ...], index: int) -> bool:
    for column, offsets, value in conditions:
        for offset in offsets:
            if columns[column][index + offset] == value:
                break
        else:
            return False
    return True


def textblob_rows(name: str) -> Iterator[list[str]]:
    lines = package_file("textblob", f"en/en-{name}.txt").read_text(encoding="utf-8").splitlines()
    return (line.split() for line in lines if line.strip() and not line.startswith(";;;"))


@cache
def lexicon() -> dict[str, str]:
    """Each known word's commonest tag. Case matters."""
    return {row[0]: row[1].partition("|")[0] for row in textblob_rows("lexicon")}


@cache
def _rules(possible: frozenset[str]) -> list[Rule]:
    return [rule for rule in _all_rules() if {rule.old, rule.new} <= possible]


@cache
def _all_rules() -> list[Rule]:
    return [
        Rule(old, new, [(*place, value) for place, value in zip(TEMPLATES[kind], values, strict=False)])
        for old, new, kind, *values in textblob_rows("context")
        if kind in TEMPLATES
    ]


@lru_cache(maxsize=200_000)
def entry(token: str, is_first: bool) -> tuple[str, list[Rule]]:
    """A word's likeliest tag, and the rules that may change it."""
    known, token = lexicon(), token.replace("’", "'")
    word = token.lower()
    first = known.get(token) or known.get(word)
    if is_first or (token.isupper() and len(token) > 1):
        first = known.get(word) or first
    if word == "i":
        first = "PRP"
    first = first or next((guess for pattern, guess in GUESSES if pattern.match(token)), "NN")
    return first, _rules(frozenset([first, *_other_tags(word, first).split()]))


def _other_tags(word: str, first: str) -> str:
    if word in AMBIGUOUS:
        return AMBIGUOUS[word]
    if first in ("VBD", "VBN"):
        return "VBD VBN" if word.endswith(("d", "t")) else ""
    if first in ("VB", "VBP"):
        return "VB VBP NN" if lexicon().get(word + "s") == "NNS" else "VB VBP"
    if first in ("NN", "JJ") and _is_verb(word):
        return "VB VBP"
    if first == "NNS" and (_is_verb(word[:-1]) or _is_verb(word[:-2])):
        return "VBZ"
    return ""


def _is_verb(stem: str) -> bool:
    forms = (stem + "ing", stem.removesuffix("e") + "ing", stem + stem[-1:] + "ing", stem + "ed", stem + "d")
    return any(lexicon().get(form) in ("VBG", "VBD", "VBN") for form in forms)
