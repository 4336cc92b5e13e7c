"""Candidates in CSV, TSV and workbooks, with or without a header."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from annotator.errors import InputError
from annotator.formats import tables
from annotator.formats.entries import Skipped, entry
from annotator.formats.files import InputFile
from annotator.formats.tables import ONE_COLUMN, Row, column_name, find_column, names_among
from annotator.layers.phrasal_verbs.lexicon import PARTICLES, Entry

_PHRASE = ("phrase", "phrasalverb", "phrasalverbs", "phrases", "expression", "mwe", "headword", "candidate")
_VERB = ("verb", "verbs", "baseverb", "lemma")
_PARTICLES = ("particle", "particles", "particle1", "adverb", "particle2", "preposition", "particle3")
_SEPARABLE = ("separable", "separability", "isseparable", "seperable", "splittable")
_KNOWN = frozenset((*_PHRASE, *_VERB, *_PARTICLES, *_SEPARABLE, "inseparable", "inferred", "retired"))

_YES = ("yes", "y", "true", "t", "1", "x", "+", "✓", "✔", "wahr", "vrai")
_NO = ("no", "n", "false", "f", "0", "✗", "✘", "falsch", "faux")
_SPLITS = ("separable", "seperable", "sep", "s", "optional", "both", "either", "sometimes", "always", "obligatory")
_STAYS_JOINED = ("inseparable", "inseperable", "insep", "i", "nonseparable", "notseparable", "never")
_NOT_GIVEN = ("", "na", "unknown", "none", "null", "nan")
_ROWS_SAMPLED = 50


class _Columns(NamedTuple):
    phrase: list[int]  # joined with spaces
    separable: int | None = None
    yes_means: bool = True  # False under the header "inseparable"
    inferred: int | None = None
    retired: int | None = None


def _is_comment(cells: list[str]) -> bool:
    """A cell such as "#" or "#12" belongs to a column of row numbers."""
    first = cells[0].strip()
    return first.startswith("#") and bool(first[1:].strip("0123456789") or len(cells) == 1)


def _known_names(cells: list[str]) -> set[str]:
    """A row such as "bring up,separable" is no header: a header says where the phrase is."""
    names = set() if _is_comment(cells) else names_among(cells, _KNOWN)
    row = [Row(0, cells)]
    names_the_phrase = names.intersection(_PHRASE) or (names.intersection(_VERB) and names.intersection(_PARTICLES))
    return names if not names or names_the_phrase or not _phrases_in(row, _phrase_columns(row)) else set()


def is_table(file: InputFile) -> bool:
    table = tables.text_table(file, _known_names)
    if table.delimiter == ONE_COLUMN:  # a heading further down a list must not hide the lines above it
        return table.header is not None and table.header.line == 1
    lines = [line for line in file.head().split("\n") if line.strip() and not _is_comment([line])]
    return table.header is not None or sum(table.delimiter in line for line in lines) * 2 > len(lines)


def read(file: InputFile) -> Iterator[Entry | Skipped]:
    for table in tables.read_tables(file, _known_names):
        rows = (row for row in table.rows if not _is_comment(row.cells))
        sample = list(islice(rows, _ROWS_SAMPLED))
        columns = _named_columns(table.names, sample)
        for row in chain(sample, rows):
            text = _phrase(row, columns.phrase)
            if not text:
                yield Skipped(row.line, " ".join(row.cells).strip()[:200], "the row has no phrase")
            elif _spelling(_cell(row, columns.retired)) in _YES:
                yield Skipped(row.line, text, "it is retired")
            else:
                yield entry(row.line, text, _separable(file, row, columns))


def _cell(row: Row, column: int | None) -> str:
    return row.cells[column].strip() if column is not None and column < len(row.cells) else ""


def _phrase(row: Row, columns: list[int]) -> str:
    """Some tables give the whole phrase under "verb", and its particles again beside it."""
    verb, *others = (_cell(row, column) for column in columns)
    particles = " ".join(filter(None, others))
    return verb if verb.lower().endswith(f" {particles.lower()}") else f"{verb} {particles}".strip()


def _spelling(cell: str) -> str:
    return cell if cell in _YES or cell in _NO else column_name(cell.removesuffix(".0"))


def _named_columns(names: list[str], sample: list[Row]) -> _Columns:
    phrase, verb = find_column(names, _PHRASE), find_column(names, _VERB)
    particles = [names.index(name) for name in _PARTICLES if name in names]
    if phrase is not None:
        parts = [phrase]
    elif verb is not None and particles:
        parts = [verb, *particles]
    else:
        parts = _phrase_columns(sample)
    separable, inseparable = find_column(names, _SEPARABLE), find_column(names, ["inseparable"])
    others = find_column(names, ["inferred"]), find_column(names, ["retired"])
    if separable is None and inseparable is not None:
        return _Columns(parts, inseparable, False, *others)
    if separable is None:
        separable = _separability_column(sample, after=None if names else parts[-1])
    return _Columns(parts, separable, True, *others)


def _phrases_in(sample: list[Row], columns: list[int]) -> int:
    return sum(isinstance(entry(0, _phrase(row, columns)), Entry) for row in sample)


def _values(sample: list[Row], column: int) -> list[str]:
    return [value.lower() for row in sample if (value := _cell(row, column))]


def _width(sample: list[Row]) -> int:
    return max((len(row.cells) for row in sample), default=1)


def _phrase_columns(sample: list[Row]) -> list[int]:
    """The column that gives the most phrases, with the columns of particles that follow it."""

    def holds_particles(column: int) -> bool:
        values = _values(sample, column)
        return sum(PARTICLES.issuperset(value.split()) for value in values) * 2 >= len(values) > 0

    width = min(_width(sample), 50)
    choices = [[first, *takewhile(holds_particles, range(first + 1, width))] for first in range(width)]
    worded = [choice for choice in choices if not any(value.isdigit() for value in _values(sample[-2:], choice[0]))]
    return max(worded or choices, key=lambda columns: _phrases_in(sample, columns))


def _separability_column(sample: list[Row], after: int | None) -> int | None:
    """A column that says "separable" or "inseparable"; without a header, also yes or no straight after the phrase."""
    for column in range(min(_width(sample), 50)):
        plain = ("yes", "no", "y", "n", "true", "false") if column - 1 == after else ()
        values = {_spelling(value) for value in _values(sample, column)}.difference(_NOT_GIVEN)
        if values & {"separable", "inseparable", *plain} and values <= {*_SPLITS, *_STAYS_JOINED, *plain}:
            return column
    return None


def _separable(file: InputFile, row: Row, columns: _Columns) -> bool | None:
    cell = _cell(row, columns.separable)
    spelling = _spelling(cell)
    if spelling in _NOT_GIVEN or _spelling(_cell(row, columns.inferred)) in _YES:
        return None
    if spelling in _YES or spelling in _NO:
        return (spelling in _YES) == columns.yes_means
    if spelling in _SPLITS or spelling in _STAYS_JOINED:
        return spelling in _SPLITS
    cause = f"{cell[:40]!r} does not say whether the verb is separable; write yes or no, or leave the cell empty"
    raise InputError(file.name, cause, row.line)
