"""Tweets in CSV, TSV and workbooks."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from annotator.errors import InputError
from annotator.formats import tables
from annotator.formats.files import InputFile
from annotator.formats.posts import ID_NAMES, META_NAMES, TEXT_NAMES, Post, is_row_number
from annotator.formats.tables import ONE_COLUMN, Row, Table, column_name, find_column, names_among

_KNOWN = frozenset(chain(TEXT_NAMES, ID_NAMES, *META_NAMES.values()))
_ROWS_SAMPLED = 50
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?e\+?\d+", re.IGNORECASE)
_ZERO_FILLED = re.compile(r"\d{15}0{2,}")  # how a spreadsheet writes out the 15 digits that it kept
_GUARDED_NUMBER = re.compile(r"""['x]?(\d{7,})(?:\.0)?|=?"(\d+)\"""")  # as exports keep ids from being rounded
_NO_VALUE = ("", "na", "n/a", "nan", "null", "none", "-", "#n/a")


def is_table(file: InputFile) -> bool:
    """Whether a file of any name holds a table. Commas in a list of tweets do not make it one."""
    table = tables.text_table(file, partial(names_among, names=_KNOWN))
    if table.header is None or table.delimiter == "\t":
        return table.delimiter == "\t"
    if table.delimiter == ONE_COLUMN:
        return table.header.line == 1 and table.names[0] in ("text", "fulltext", "tweettext")
    is_terse = all(len(cell.split()) < 3 for cell in table.header.cells)
    is_tight = not any(cell.startswith(" ") for cell in table.header.cells)
    return (
        find_column(table.names, TEXT_NAMES) is not None and is_terse and (is_tight or len(_KNOWN & {*table.names}) > 1)
    )


def read(file: InputFile, text_column: str | None = None) -> Iterator[Post]:
    """Reads each sheet that has a text column. `text_column` is a header, or a number from 1."""
    wanted = [column_name(text_column)] if text_column else list(TEXT_NAMES)
    known = partial(names_among, names=_KNOWN | {name for name in wanted if not name.isdigit()})
    found, refusal = False, None
    for table in tables.read_tables(file, known):
        sample = list(islice(table.rows, _ROWS_SAMPLED))
        column = find_column(table.names, wanted)
        if column is None and sample:
            column = _unnamed_text_column(table, sample, text_column)
        if column is None:
            refusal = refusal or _no_text_column(file, table, sample, text_column)
        elif table.header or table.delimiter or not _has_named_sheet(file, known, wanted):
            found = True
            yield from _posts(file, table, sample, column)
    if refusal and not found:
        raise refusal


def _has_named_sheet(file: InputFile, known: tables.KnownNames, wanted: list[str]) -> bool:
    """Beside a sheet with a text header, a sheet without one holds notes."""
    return any(find_column(table.names, wanted) is not None for table in tables.read_tables(file, known))


def _unnamed_text_column(table: Table, sample: list[Row], text_column: str | None) -> int | None:
    """The numbered column; or, without a header, the only column or the one after the tweet ids."""
    if text_column:
        numbers = [str(number) for number in range(1, len(sample[0].cells) + 1)]
        return numbers.index(text_column) if text_column in numbers else None
    filled = sorted({index for row in sample for index, cell in enumerate(row.cells) if cell.strip()})
    if table.header is None and (len(filled) == 1 or (filled == [0, 1] and _starts_with_ids(sample))):
        return filled[-1]
    return None


def _starts_with_ids(sample: list[Row]) -> bool:
    return all(row.cells[0].strip().isdigit() and not is_row_number(row.cells[0].strip()) for row in sample)


def _no_text_column(file: InputFile, table: Table, sample: list[Row], text_column: str | None) -> InputError | None:
    first = table.header or next(iter(sample), None)
    if first is None:
        return None
    cells = ", ".join(repr(cell[:30]) for cell in first.cells[:30])
    missing = repr(text_column) if text_column else "text, full_text, content or tweet"
    advice = "name the text column, or its number, with --text-column; for one tweet a line, use --format text"
    return InputError(file.name, f"no column is headed {missing} (the row holds {cells}); {advice}", first.line)


def _posts(file: InputFile, table: Table, sample: list[Row], text: int) -> Iterator[Post]:
    names = table.names
    id_column = find_column(names, ID_NAMES) if names else 0 if text and _starts_with_ids(sample) else None
    if id_column is not None and _were_rounded([row.cells[id_column] for row in sample if row.cells[id_column:]]):
        id_column = None
    may_be_row_numbers = id_column is not None and names[id_column : id_column + 1] == ["id"]
    meta_columns = {key: at for key, wanted in META_NAMES.items() if (at := find_column(names, wanted)) is not None}
    widest = len(names) if names else len(sample[0].cells)
    narrowest = max(index for index, name in enumerate(names) if name) + 1 if names else widest
    for line, cells in chain(sample, table.rows):
        if len(cells) < max(narrowest, text + 1) or any(map(str.strip, cells[widest:])):
            advice = f"quote cells that hold {table.delimiter!r} or a line break, and remove notes under the table"
            raise InputError(file.name, f"expected {narrowest} cells but the row has {len(cells)}; {advice}", line)
        id = "" if id_column is None else _id(cells[id_column])
        meta = {key: value for key, column in meta_columns.items() if (value := cells[column].strip())}
        yield Post(line, cells[text], id, bool(id) and not (may_be_row_numbers and is_row_number(id)), meta)


def _were_rounded(ids: list[str]) -> bool:
    return len(ids) > 1 and all(_ZERO_FILLED.fullmatch(_id(id)) for id in ids if id.strip())


def _id(cell: str) -> str:
    cell = cell.strip()
    if guarded := _GUARDED_NUMBER.fullmatch(cell):
        return guarded[1] or guarded[2]
    return "" if cell.lower() in _NO_VALUE or _EXPONENT.fullmatch(cell) else cell
