"""STREUSLE up to version 4: CoNLL-U and nine more columns."""

import re
from collections.abc import Iterator

from annotator.formats import conll
from annotator.formats.conll import Block, RowError, Table, blocks
from annotator.formats.conll_sentences import sentences
from annotator.formats.expressions import Expression, Source
from annotator.formats.files import InputFile
from annotator.text.sentence import Sentence

COLUMNS = (*conll.COLUMNS, "SMWE", "LEXCAT", "LEXLEMMA", "SS", "SS2", "WMWE", "WCAT", "WLEMMA", "LEXTAG")
_MEMBER = re.compile(r"([0-9]+):([0-9]+)")  # the group, and the word's position in it


def read(file: InputFile) -> Iterator[Sentence]:
    return sentences(file, "conllulex", (Table.of(block, COLUMNS) for block in blocks(file)), _labels)


def _labels(table: Table, document: int) -> list[Expression] | None:
    _groups(table, "WMWE", "WCAT")  # refuses now what could not be written later
    strong = _groups(table, "SMWE", "LEXCAT")
    is_blind = not strong and set(table.column("LEXCAT") + table.column("LEXTAG")) <= {"_", ""}
    return None if is_blind else strong


def _groups(table: Table, column: str, category_column: str) -> list[Expression]:
    groups: dict[str, list[int]] = {}
    for index, cell in enumerate(table.column(column)):
        if cell in ("_", ""):
            continue
        if not (member := _MEMBER.fullmatch(cell)):
            raise RowError(index, f"{column} is {cell[:20]!r}, but must be _ or a group and a position, as in 1:2")
        groups.setdefault(member[1], []).append(index)
    categories = table.column(category_column)
    return [Expression(tuple(group), categories[group[0]].strip("_").removeprefix("V.")) for group in groups.values()]


def restore(sentence: Sentence) -> Source:
    table = Table.of(Block.of(sentence.original), COLUMNS)
    source = table.source()
    source.expressions, source.weak_expressions = _groups(table, "SMWE", "LEXCAT"), _groups(table, "WMWE", "WCAT")
    for index, cells in enumerate(zip(table.column("SS"), table.column("SS2"), strict=True)):
        if senses := [cell for cell in cells if cell not in ("_", "")]:
            source.supersenses[index] = senses
    return source
