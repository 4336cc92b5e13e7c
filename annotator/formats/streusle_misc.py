"""STREUSLE's labels in CoNLL-U's MISC column: `MWECat=V.VPC.full|MWELemma=rip <1> off|MWELen=3` on the first word.

STREUSLE starts one strong expression at a word. A second one is written here as `MWECat[2]`, and so on.
"""

import re
from collections.abc import Iterator
from itertools import count, pairwise

from annotator.formats.conll import MISC, RowError, add_misc
from annotator.formats.expressions import PHRASAL_CATEGORIES, VERBAL_CATEGORIES, Expression
from annotator.text.sentence import Tokens

_CATEGORY = re.compile(r"(?:^|\|)MWECat(\[[0-9]+\])?=([^|]*)")
_GAP = re.compile(r"<([0-9]{1,4})>")
_KEYS = ("MWECat", "MWELemma", "MWELen", "MWEString")


def read_labels(misc: list[str], relations: list[str]) -> Iterator[tuple[Expression, str]]:
    """The strong expressions, each with the suffix of its keys."""
    for start, cell in enumerate(misc):
        if "MWECat" not in cell:
            continue
        values = dict(attribute.partition("=")[::2] for attribute in cell.split("|"))
        for suffix, category in _CATEGORY.findall(cell):
            lemma, length = values.get(f"MWELemma{suffix}", ""), values.get(f"MWELen{suffix}", "")
            category = category.removeprefix("V.")
            if tokens := _tokens(start, lemma.split(), length, relations):
                yield Expression(tokens, category), suffix
            elif category in PHRASAL_CATEGORIES:
                raise RowError(start, f"MWELemma {lemma[:60]!r} and MWELen {length[:9]!r} do not fit the sentence")


def _tokens(start: int, lemmas: list[str], length: str, relations: list[str]) -> Tokens | None:
    stated = int(length) if re.fullmatch("[0-9]{1,4}", length) else None
    for with_split_words in (False, True):  # a word typed in two parts has one lemma
        tokens, end = [], start
        for lemma in lemmas:
            if gap := _GAP.fullmatch(lemma):
                end += int(gap[1])
                continue
            tokens.append(end)
            end += 1
            while with_split_words and relations[end : end + 1] == ["goeswith"]:
                tokens.append(end)
                end += 1
        if tokens and tokens[0] == start and end <= len(relations) and stated in (None, end - start):
            return tuple(tokens)
    return None


def remove_label(row: list[str], suffix: str) -> None:
    keys = [key + suffix for key in _KEYS]
    row[MISC] = "|".join(item for item in row[MISC].split("|") if item.partition("=")[0] not in keys) or "_"


def add_label(row: list[str], expression: Expression, lemmas: list[str], weak: bool = False) -> None:
    """Labels the row of the expression's first word. `lemmas` has one item for each of its words."""
    tokens, category = expression
    suffixes = ("" if number == 1 else f"[{number}]" for number in count(1))
    suffix = "[weak]" if weak else next(suffix for suffix in suffixes if f"MWECat{suffix}=" not in row[MISC])
    first, *others = (re.sub(r"[\s|<]", "_", lemma) for lemma in lemmas)
    spelling = [first]
    for (before, index), lemma in zip(pairwise(tokens), others, strict=True):
        spelling += [f"<{index - before - 1}>", lemma] if index - before > 1 else [lemma]
    category = f"V.{category}" if category in VERBAL_CATEGORIES else category or "_"
    values = (category, " ".join(spelling), tokens[-1] - tokens[0] + 1)
    add_misc(row, *(f"{key}{suffix}={value}" for key, value in zip(_KEYS, values, strict=False)))
