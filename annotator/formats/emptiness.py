"""An empty file is usually a failed export, so it gets a message."""

from collections.abc import Iterator
from typing import TypeVar

from annotator.errors import InputError
from annotator.formats.files import InputFile

T = TypeVar("T")


def required(file: InputFile, records: Iterator[T], what: str) -> Iterator[T]:
    """The records, of which there must be at least one."""
    if (first := next(records, None)) is None:
        raise InputError(file.name, f"it holds no {what}: the file, or the column that should hold them, is empty", 1)
    yield first
    yield from records
