"""The Penn Treebank's spellings and tags."""

import re

_WHOLE_WORDS = {"``": '"', "''": '"', "/.": ".", "/?": "?", "/-": "-"}
_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_ESCAPE = re.compile(r"-([LR][RSC]B)-|\\([/*])")

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SCONJ": "",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW LS",
}
UNIVERSAL_TAGS = frozenset(_PENN_TAGS) | {"CONJ"}  # CCONJ's name in UD 1
_UNIVERSAL_OF = {penn: universal for universal, tags in _PENN_TAGS.items() for penn in tags.split()}


def unescape(word: str) -> str:
    """The word as it was printed: "(" for "-LRB-", "1/2" for "1\\/2"."""
    if word.isalnum():
        return word
    return _WHOLE_WORDS.get(word) or _ESCAPE.sub(lambda escape: escape[2] or _BRACKETS[escape[1]], word)


def universal_tag(penn_tag: str) -> str:
    """The nearest universal part of speech."""
    return _UNIVERSAL_OF.get(penn_tag, "X")
