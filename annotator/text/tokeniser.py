"""Tweet tokens as exact offsets, on NLTK's patterns. NLTK's own tokeniser changes the text and gives no offsets."""

import ast
import re
from functools import cache, lru_cache

import regex

from annotator.text.resources import package_file

Offsets = tuple[int, int]

# A longer run without white space is one token, which bounds what any pattern can cost.
LONGEST_RUN = 1000

_URL_CHARACTER = r"""[^<>"“”«»…()\[\]{}\p{Extended_Pictographic}\p{Regional_Indicator}\p{Cs}。，、！？]"""
_URL_PATH = rf"(?:[.,;:!?']*+(?:(?![.,;:!?']){_URL_CHARACTER}|[(\[]{_URL_CHARACTER}{{0,200}}+[)\]]))*+"
_HOST = r"(?:[a-z0-9][a-z0-9-]{0,62}+\.){1,8}"
URL = (
    rf"(?:https?://|www\.(?=\w)|{_HOST}[a-z]{{2,13}}/){_URL_PATH}"
    rf"|{_HOST}(?:com|org|net|edu|gov|info|io|co|uk|ca|au|de|eu|tv|fm|ly)(?![\w@]|\.\w)"
)

# Tried before NLTK's patterns, where those would cut a token apart or swallow its neighbour.
_WHOLE = (
    r"[#*0-9]\ufe0f?\u20e3",  # keycap emoji
    r"(?=\p{Extended_Pictographic}|\p{Regional_Indicator})\X",
    URL,
    r"[#＃]\w++(?![-']\w)|[@＠]\w++",
    r"[<#](?=[@#]\w|https?:)",
    r"\$[a-z]{1,6}\b",  # cashtags
    r"\d++(?:[,./:]\d++)++[a-z]*+",  # 1,000,000 and 5:30pm
    r"[a-z](?:\.[a-z]\b)++\.?",  # U.S.A.
    r"[a-z]{1,3}&[a-z]{1,2}\b|[a-z]/[a-z]\b|w/(?!\w)",  # AT&T, b/c, w/
    r"\w*\d'[a-z]{1,2}\b|(?<=\w)'s\b",  # 90's, and the possessive of a mention
    r"[a-z]++-\d++\b",  # covid-19
    r"[!?]{2,}|(?<!\w)[:;=][-']?(?:\){2,}|\({2,})|[-^>][_.]++[-^<]",
)
# "any1", "8pm" and ":@name" are not cut where one of NLTK's patterns happens to end.
_NOT_INSIDE_A_WORD = r"(?!(?<=[\w@])\w|(?<=http|https)://)"

_RUN = re.compile(r"[^\s\x00-\x1f\x7f]+")
_GRAPHEME = regex.compile(r"\X")
# Invisible characters separate tokens. So does a mark that forms one grapheme with a space.
_SEPARATOR = regex.compile(
    r"(?<=\p{Zs})[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]+"
    r"|\p{GCB=Prepend}++(?:(?=\p{Zs})|(*SKIP)(*FAIL))|\p{GCB=Control}"
)


def tokenise(text: str) -> list[Offsets]:
    """Start and end of each token, in code points. No token holds white space or part of a grapheme."""
    if not text.isascii():  # on a copy of the same length
        text = _SEPARATOR.sub(lambda found: " " * len(found[0]), text).replace("’", "'")
    offsets: list[Offsets] = []
    for found in _RUN.finditer(text):
        run = found[0]
        if (run.isalnum() and run.isascii()) or len(run) > LONGEST_RUN:
            offsets.append(found.span())
        else:
            at = found.start()
            offsets.extend([(at + start, at + end) for start, end in _split(run)])
    return offsets


@lru_cache(maxsize=20_000)
def _split(run: str) -> tuple[Offsets, ...]:
    if run.isascii():
        return tuple(token.span() for token in _pattern().finditer(run))
    boundaries = {grapheme.end() for grapheme in _GRAPHEME.finditer(run)}
    offsets, start = [], 0
    while token := _pattern().match(run, start):
        end = token.end()
        while end not in boundaries:
            end += 1
        offsets.append((start, end))
        start = end
    return tuple(offsets)


@cache
def _pattern() -> regex.Pattern[str]:
    # Each of NLTK's patterns may end in a comment, hence the line breaks.
    from_nltk = "\n|".join(nltk_patterns())
    return regex.compile(rf"{'|'.join(_WHOLE)}|(?x:{from_nltk}" + f"\n){_NOT_INSIDE_A_WORD}|(?s:.)", regex.IGNORECASE)


def nltk_patterns() -> list[str]:
    """`nltk.tokenize.casual.REGEXPS`, read from its source, less the URL pattern, which joins "tired.going"."""
    module = ast.parse(package_file("nltk", "tokenize/casual.py").read_bytes())
    values = {ast.unparse(node.targets[0]): node.value for node in module.body if isinstance(node, ast.Assign)}
    parts = [part for part in ast.iter_child_nodes(values["REGEXPS"]) if isinstance(part, ast.expr)]
    return [
        ast.literal_eval(values[part.id] if isinstance(part, ast.Name) else part)
        for part in parts
        if ast.unparse(part) != "URLS"
    ]
