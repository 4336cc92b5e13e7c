"""CSV, TSV and workbooks as people save them: any usual delimiter, a title above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from annotator.errors import InputError
from annotator.formats.files import InputFile
from annotator.formats.workbooks import is_workbook, sheets

SUFFIXES = (".csv", ".tsv", ".tab")
DELIMITERS = ("\t", ",", ";", "|")
ONE_COLUMN = "\0"  # a delimiter that no text holds

_ROWS_SEARCHED = 20
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


KnownNames = Callable[[list[str]], set[str]]
"""The column names that a reader recognises among a row's cells."""


class Row(NamedTuple):
    line: int  # the row's first line, or its number in a sheet
    cells: list[str]


class Table(NamedTuple):
    header: Row | None
    rows: Iterator[Row]  # under the header, without empty ones
    delimiter: str = ""  # none for a sheet

    @property
    def names(self) -> list[str]:
        return [column_name(cell) for cell in self.header.cells] if self.header else []


def column_name(cell: str) -> str:
    """Makes "Tweet Text", "tweet_text" and "TweetText" one name."""
    return "".join(filter(str.isalnum, cell.lower()))


def names_among(cells: list[str], names: Iterable[str]) -> set[str]:
    return {column_name(cell) for cell in cells if len(cell.split()) < 5}.intersection(names)


def find_column(names: list[str], wanted: Iterable[str]) -> int | None:
    """The column with the earliest of the wanted names."""
    return next((names.index(name) for name in wanted if name in names), None)


def read_tables(file: InputFile, known: KnownNames) -> Iterator[Table]:
    """A text file's table, or one for each sheet. The header is the row with the most `known` column names."""
    if not is_workbook(file):
        yield text_table(file, known)
        return
    for sheet in sheets(file):
        rows = list(_filled(Row(number, cells) for number, cells in enumerate(sheet, 1)))
        header = _header([rows[:_ROWS_SEARCHED]], known)
        if rows:
            yield Table(header and header[1], _under(header and header[1], rows))


def text_table(file: InputFile, known: KnownNames) -> Table:
    """Looks only at the file's start until the rows are read."""
    readings = [_first_rows(file.head(), delimiter) for delimiter in DELIMITERS]
    if found := _header(readings, known):
        reading, header = found
        delimiter = DELIMITERS[reading] if len(header.cells) > 1 else ONE_COLUMN
        return Table(header, _under(header, _delimited(file, delimiter, header.line, _padded(header))), delimiter)
    shares = [sum(len(row.cells) > 1 for row in rows) / max(1, len(rows)) for rows in readings]
    delimiter = DELIMITERS[shares.index(max(shares))] if max(shares) > 0.5 else ONE_COLUMN
    return Table(None, _under(None, _delimited(file, delimiter, 1, padded=False)), delimiter)


def _first_rows(head: str, delimiter: str) -> list[Row]:
    """One row a line, whatever its quotes, so that a stray quote in a title hides nothing."""
    lines = [(number, line) for number, line in enumerate(head.split("\n"), 1) if line.strip(f' "{delimiter}')]
    rows = (Row(number, next(csv.reader([line], delimiter=delimiter))) for number, line in lines[:_ROWS_SEARCHED])
    return list(_filled(rows))


def _header(readings: list[list[Row]], known: KnownNames) -> tuple[int, Row] | None:
    """The best reading and its header. At most two rows above a header are as wide as it is."""
    best, best_score = None, (0.0, 0, 0)
    for reading, rows in enumerate(readings):
        widths = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
        for index, row in enumerate(rows):
            if sum(width >= widths[index] for width in widths[:index]) > 2:
                continue
            if index and any(cell.strip().isdigit() for cell in row.cells):
                continue
            if widths[index] == 1 and len(row.cells) == 1 and any(mark in row.cells[0] for mark in "#@!?"):
                continue  # a comment, or a tweet such as "#text"
            # A plural, such as "Tweets", may be the title.
            names = known(row.cells)
            score = (sum(0.5 if name.endswith("s") else 1.0 for name in names), -row.line, len(row.cells))
            if names and score > best_score:
                best, best_score = (reading, row), score
    return best


def _padded(header: Row) -> bool:
    return any(cell.strip() not in (cell, "") for cell in header.cells)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row.cells)))


def _under(header: Row | None, rows: Iterable[Row]) -> Iterator[Row]:
    """Cells stay as they are, unless spaces round the header's cells show that the whole table is padded."""
    padded = header is not None and _padded(header)
    for row in _filled(rows):
        if header is None or (row.line > header.line and not _repeats(row, header)):
            yield Row(row.line, [cell.strip() for cell in row.cells]) if padded else row


def _repeats(row: Row, header: Row) -> bool:
    """Files that were joined repeat their header."""
    return len(row.cells) > 1 and [row.cells[0].removeprefix("\ufeff"), *row.cells[1:]] == header.cells


def _delimited(file: InputFile, delimiter: str, line: int, padded: bool) -> Iterator[Row]:
    quote = None if delimiter == "\t" and _quotes_are_text(file, line) else '"'
    lines = ((text.rstrip(" ") if padded else text) + "\n" for text in islice(file.lines(), line - 1, None))
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=padded, strict=True)
    first = line
    try:
        for cells in reader:
            yield Row(line, cells)
            line = first + reader.line_num
    except csv.Error as error:
        if "expected after" in str(error):
            cause = 'a quoted cell in this row has text after its closing quote; write a quote inside a cell as ""'
        elif "field limit" in str(error):
            cause = (
                f"a cell in this row has over {csv.field_size_limit():,} characters, or a quote that is never closed"
            )
        else:
            cause = "the quoted cell that opens in this row is never closed"
        raise InputError(file.name, cause, line) from None


def _quotes_are_text(file: InputFile, first_line: int) -> bool:
    """Spreadsheets quote tab-separated cells, and most scripts do not: then each line is a whole row."""
    widths, stray, needed = set(), False, False
    for index, line in enumerate(islice(file.lines(), first_line - 1, None)):
        if line.strip():
            widths.add(line.count("\t"))
        for cell in line.split("\t") if '"' in line else ():
            if quoted := _QUOTED.fullmatch(cell.strip(" ")):
                needed = needed or index == 0 or '"' in quoted[1] or "," in quoted[1]
            else:
                stray = stray or '"' in cell
    return len(widths) == 1 and (stray or not needed)
