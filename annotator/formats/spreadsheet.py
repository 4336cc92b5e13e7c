"""CSV that a spreadsheet shows as text."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class _Echo:
    def write(self, line: str) -> str:
        return line


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(_FORMULA_STARTS) else value
    return ("no", "yes")[value] if isinstance(value, bool) else value


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """A cell that would start a formula gets an apostrophe before it."""
    writer = csv.writer(_Echo())
    for row in chain([header], rows):
        yield writer.writerow(map(_cell, row))
