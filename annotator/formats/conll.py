"""What the CoNLL formats share: blocks of comments and tab-separated rows, with a blank line after each."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from annotator import limits
from annotator.errors import InputError
from annotator.formats.expressions import Source
from annotator.formats.files import InputFile

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)

_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_FIRST_ROW = re.compile(r"\n[^#]")
_STRAY_SPACES = re.compile(r" (?:(?<![^\t\n] ) *+|(?<!  ) *+(?![^\t\n]))")  # at either end of a cell
_NOT_A_WORD = re.compile(r"([0-9]{1,9})-([0-9]{1,9})|[0-9]+\.[0-9]+")
_IDS = [str(number) for number in range(1, limits.SENTENCE_TOKENS + 1)]


class RowError(Exception):
    """A fault in the row of the word at this index. The reader turns it into a line of the file."""

    def __init__(self, word: int, cause: str) -> None:
        self.word, self.cause = word, cause


class Block(NamedTuple):
    """One sentence's lines."""

    comments: list[str]
    body: str
    file_name: str = ""
    line: int = 1  # of the first row
    closed: bool = True  # by a blank line

    @classmethod
    def of(cls, text: str, file_name: str = "", line: int = 1, closed: bool = True) -> "Block":
        if text[0] != "#":
            return cls([], text, file_name, line, closed)
        end = first_row.start() if (first_row := _FIRST_ROW.search(text)) else len(text)
        comments = text[:end].split("\n")
        return cls(comments, text[end + 1 :], file_name, line + len(comments), closed)

    @property
    def text(self) -> str:
        return "\n".join([*self.comments, self.body])

    def error(self, cause: str, row: int = 0) -> InputError:
        return InputError(self.file_name, cause, self.line + row)


def _paragraphs(file: InputFile) -> Iterator[tuple[str, int, bool]]:
    """The runs of lines between blank ones, each with its first line's number and whether a blank line follows."""
    rest, line = "", 1
    for chunk in file.chunks():
        *paragraphs, rest = _BLANK_LINE.split(rest + chunk)
        for paragraph in paragraphs:
            yield paragraph, line, True
            line += paragraph.count("\n") + 2
        if len(rest) > limits.SENTENCE_CHARACTERS:
            cause = f"no blank line ends this sentence within {limits.SENTENCE_CHARACTERS:,} characters"
            raise InputError(file.name, cause, line)
    yield rest if rest.rpartition("\n")[2].strip() else rest.rpartition("\n")[0], line, False


def blocks(file: InputFile) -> Iterator[Block]:
    """The file's sentences. Comments that stand alone join the next one."""
    waiting: list[str] = []
    for paragraph, line, closed in _paragraphs(file):
        if not (text := paragraph.lstrip("\n\t \ufeff")):
            continue
        line += paragraph.count("\n", 0, len(paragraph) - len(text))
        block = Block.of(unicodedata.normalize("NFC", text), file.name, line, closed)
        if waiting:
            block = block._replace(comments=waiting + block.comments)
        waiting = [] if block.body else block.comments
        if block.body:
            yield block
        elif sum(map(len, waiting)) > limits.SENTENCE_CHARACTERS:
            raise block.error(f"there are over {limits.SENTENCE_CHARACTERS:,} characters of comments", -1)
    if any(split_comment(comment)[0] in ("sent_id", "text") for comment in waiting):
        raise block.error("the file ends after this comment, without the sentence; it may be cut short", -1)


def split_comment(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return key.strip(), value.strip()


@dataclass(slots=True)
class Table:
    """A block's cells, checked. `cells` holds the words' rows end to end, so that a column is one slice."""

    block: Block
    columns: tuple[str, ...]
    cells: list[str]
    ranges: dict[int, tuple[int, list[str]]]  # a multiword token's first word -> its end and its row

    @classmethod
    def of(cls, block: Block, columns: tuple[str, ...]) -> "Table":
        width, count = len(columns), block.body.count("\n") + 1
        joined = block.body.replace("\n", "\t")
        if " " in joined and _STRAY_SPACES.search(joined):
            block = block._replace(body=_STRAY_SPACES.sub("", block.body))
            joined = block.body.replace("\n", "\t")
        cells = joined.split("\t")
        table = cls(block, columns, cells, {})
        if len(cells) != width * count or cells[columns.index("ID") :: width] != _IDS[:count]:
            table._keep_words()
        return table

    def _keep_words(self) -> None:
        """The slower way, which sets ranges and empty nodes aside and finds the row at fault."""
        self.cells, words, id_column, last_range = [], 0, self.columns.index("ID"), (0, 0)
        for number, row in enumerate(self.rows()):
            name = row[id_column]
            if words < len(_IDS) and name == _IDS[words]:
                self.cells += row
                words += 1
            elif not (other := _NOT_A_WORD.fullmatch(name)):
                raise self.block.error(_wrong_id(name, words), number)
            elif other[1]:
                start, end = int(other[1]) - 1, int(other[2])
                if start != words or not last_range[0] <= start < end:
                    raise self.block.error(f"the range {name} must stand just before its own words", number)
                self.ranges[start], last_range = (end, row), (end, number)
        if last_range[0] > words:
            raise self.block.error(f"the range goes past the last word, which is {words}", last_range[1])
        if not words:
            raise self.block.error("the sentence has no words")

    def rows(self) -> list[list[str]]:
        width = len(self.columns)
        rows = [line.split("\t") for line in self.block.body.split("\n")]
        for number, row in enumerate(rows):
            if len(row) != width:
                if len(row) < width or "".join(row[width:]).strip():
                    raise self.block.error(_wrong_width(row, width), number)
                del row[width:]
        return rows

    def column(self, name: str) -> list[str]:
        """The words' cells in a column; "_" where the file has no such column."""
        width = len(self.columns)
        if name not in self.columns:
            return ["_"] * (len(self.cells) // width)
        return self.cells[self.columns.index(name) :: width]

    def error(self, fault: RowError) -> InputError:
        id_column = self.columns.index("ID")
        ids = [row[id_column] for row in self.rows()]
        return self.block.error(fault.cause, ids.index(_IDS[fault.word]))

    def source(self) -> Source:
        """The comments and CoNLL-U's ten columns."""
        rows = [[cell.strip() or "_" for cell in row] for row in self.rows()]
        if self.columns != COLUMNS:
            places = [self.columns.index(name) if name in self.columns else None for name in COLUMNS]
            rows = [["_" if place is None else row[place] for place in places] for row in rows]
        return Source(list(self.block.comments), rows)


def _wrong_id(name: str, words: int) -> str:
    if name == "1":
        return "a new sentence starts here without a blank line before it"
    if name == str(words + 1):
        return f"the sentence has over {limits.SENTENCE_TOKENS:,} words; split it"
    return f"the ID is {name[:20]!r} where {words + 1} should come"


def _wrong_width(row: list[str], width: int) -> str:
    if row[0].startswith("#"):
        return "a comment stands among the words; put a blank line before a new sentence"
    if len(row) == 1:
        return f"the line has no tabs; {width} tab-separated columns are required"
    return f"{len(row)} tab-separated columns where {width} are required"


def add_misc(row: list[str], *attributes: str) -> None:
    row[MISC] = "|".join([*([row[MISC]] if row[MISC] != "_" else []), *attributes])
