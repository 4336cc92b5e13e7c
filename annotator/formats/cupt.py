"""CoNLL-U Plus, whose first line names its columns, and PARSEME's cupt, which adds the column PARSEME:MWE."""

import re
from collections.abc import Iterator

from annotator.formats import conll, conllu, streusle_misc
from annotator.formats.conll import Block, RowError, Table, add_misc, blocks, split_comment
from annotator.formats.conll_sentences import sentences
from annotator.formats.expressions import PHRASAL_CATEGORIES, VERBAL_CATEGORIES, Expression, Source, current_expressions
from annotator.formats.files import InputFile
from annotator.text.sentence import Sentence

MWE = "PARSEME:MWE"
COLUMNS = (*conll.COLUMNS, MWE)
_HEADER_KEY, _EDITION_KEY = "global.columns", "parseme_edition"
HEADER = f"# {_HEADER_KEY} = {' '.join(COLUMNS)}"
_CODE = re.compile(r"([0-9]+)(?::([^\s:|]+))?")


def read(file: InputFile) -> Iterator[Sentence]:
    return sentences(file, "cupt", _tables(file), lambda table, document: _labels(table))


def _tables(file: InputFile) -> Iterator[Table]:
    columns: tuple[str, ...] = COLUMNS
    for block in blocks(file):
        if named := _named_columns(block):
            columns = named
        elif columns != COLUMNS:  # so that each sentence's `original` can be read alone
            block.comments.insert(0, f"# {_HEADER_KEY} = {' '.join(columns)}")
        yield Table.of(block, columns)


def _named_columns(block: Block) -> tuple[str, ...] | None:
    for number, comment in enumerate(block.comments):
        if _HEADER_KEY in comment and (header := split_comment(comment))[0] == _HEADER_KEY:
            columns = tuple(header[1].upper().split())
            if not {"ID", "FORM"} <= set(columns):
                raise block.error(f"{_HEADER_KEY} must name ID and FORM", number - len(block.comments))
            return columns
    return None


def _labels(table: Table) -> list[Expression] | None:
    """The sentence's expressions. Without any, an underscore means that it was not annotated."""
    in_misc = [found for found, _ in streusle_misc.read_labels(table.column("MISC"), table.column("DEPREL"))]
    if MWE not in table.columns:
        return in_misc or None
    cells = table.column(MWE)
    groups: dict[str, tuple[str, list[int]]] = {}
    for index, cell in enumerate(cells):
        for code in () if cell in ("*", "_", "") else cell.split(";"):
            if not (match := _CODE.fullmatch(code.strip())):
                raise RowError(index, f"{MWE} is {cell[:40]!r}, but must be *, _ or codes such as 1:VPC.full and 1")
            number, category = match.groups()
            if number not in groups and not category:
                raise RowError(index, f"the first word of expression {number[:9]} lacks a category, as in 1:VPC.full")
            first_category, tokens = groups.setdefault(number, (category, []))
            if category not in (None, first_category):
                raise RowError(index, f"expression {number[:9]} has two categories")
            if index not in tokens:
                tokens.append(index)
    if not groups and set(cells) != {"*"}:
        return None
    in_order = sorted(groups, key=lambda number: (len(number), number))
    return [Expression(tuple(groups[number][1]), groups[number][0]) for number in in_order]


def restore(sentence: Sentence) -> Source:
    block = Block.of(sentence.original)
    table = Table.of(block, _named_columns(block) or COLUMNS)
    source = table.source()
    source.comments = [line for line in source.comments if split_comment(line)[0] not in (_HEADER_KEY, _EDITION_KEY)]
    source.expressions = _labels(table) or []
    for name in table.columns:
        if name not in COLUMNS:  # an export has fixed columns, so MISC takes the others
            for row, value in zip(source.words, table.column(name), strict=True):
                if value not in ("_", ""):
                    add_misc(row, f"{name}={value.replace('|', '%7C')}")
    return source


def header(edition: str) -> str:
    return f"{HEADER}\n# {_EDITION_KEY} = {edition}\n"


def render(sentence: Sentence, source: Source, edition: str) -> str:
    expressions = current_expressions(sentence, source)
    conllu.clear_labels(sentence, source, keep=expressions)
    if sentence.format != "cupt":  # PARSEME has no category for STREUSLE's other expressions
        expressions = [expression for expression in expressions if expression.category in VERBAL_CATEGORIES]
    codes: list[list[str]] = [[] for _ in sentence.tokens]
    for number, (tokens, category) in enumerate(expressions, 1):
        for index in tokens:
            codes[index].append(f"{number}:{_spelling(category, edition)}" if index == tokens[0] else str(number))
    for row in source.rows:
        row.append((row[0].isdigit() and ";".join(codes[int(row[0]) - 1])) or "*")
    comments = dict(map(split_comment, source.comments))
    if "source_sent_id" not in comments:
        place = [split_comment(comment)[0] for comment in source.comments].index("sent_id")
        source.comments.insert(place, f"# source_sent_id = . . {'_'.join(sentence.id.split())}")
    return "\n".join([*source.comments, *map("\t".join, source.rows)]) + "\n\n"


def _spelling(category: str, edition: str) -> str:
    """Edition 2.0 renamed VPC to IVPC, and 1.0 had no subtypes."""
    if category not in PHRASAL_CATEGORIES or category == "IAV":
        return category
    return ("IVPC" if edition == "2.0" else "VPC") + (".semi" if category.endswith(".semi") else ".full")
