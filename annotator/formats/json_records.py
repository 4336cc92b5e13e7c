"""JSON as a stream of records: JSON Lines, the items of an array, or whole documents one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any

from annotator import limits
from annotator.errors import InputError
from annotator.formats.files import InputFile

SUFFIXES = (".json", ".jsonl", ".ndjson")

_START = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*(\{\s*"|"[^"\n]*"\s*[,\]]\s*("|$)|\]\s*$))')
_SPACE = re.compile(r"[ \t\n\ufeff]*")
_DECODER = json.JSONDecoder()


def is_json(file: InputFile) -> bool:
    return bool(_START.match(file.head()))


def json_records(file: InputFile, skip: int = 0) -> Iterator[tuple[int, Any]]:
    """Each record with the line on which it starts, after the first `skip` characters."""
    reader = _Reader(file)
    reader.peek()
    reader.move_to(max(skip, reader.position))
    while first := reader.peek():
        if first != "[":
            yield reader.record()
        else:
            reader.take("[")
            while reader.peek() != "]":
                yield reader.record()
                if reader.peek() != "]":
                    reader.take(",")
            reader.take("]")
        if (separator := reader.peek()) in (",", ";"):
            reader.take(separator)


class _Reader:
    """A window on the text that grows until it holds the next record."""

    def __init__(self, file: InputFile) -> None:
        self.name, self.chunks = file.name, file.chunks()
        self.text, self.position, self.line = "", 0, 1

    def move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            if space := _SPACE.match(self.text, self.position):
                self.move_to(space.end())
            if self.position < len(self.text) or not self._grow():
                return self.text[self.position : self.position + 1]

    def take(self, character: str) -> None:
        if (found := self.peek()) != character:
            cause = f"expected {character!r} or ']' but found {found!r}" if found else "the array is cut short"
            raise InputError(self.name, f"this is not valid JSON: {cause}", self.line)
        self.position += 1

    def record(self) -> tuple[int, Any]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                ran_out = error.msg.startswith("Unterminated") or error.pos > len(self.text) - len(r"\ud83d\ude00")
                if not (ran_out and self._grow()):
                    raise self._fault(error, ran_out) from None
            except (RecursionError, ValueError):
                raise InputError(
                    self.name, "the record is nested too deeply or has too long a number", self.line
                ) from None
            else:
                line = self.line
                self.move_to(end)
                return line, value

    def _grow(self) -> bool:
        """Doubles the unread text, so that a long record is parsed only a few times."""
        pieces, added = [self.text[self.position :]], 0
        if len(pieces[0]) > limits.LINE_CHARACTERS:
            cause = f"the record has over {limits.LINE_CHARACTERS:,} characters; save it as an array or as JSON Lines"
            raise InputError(self.name, cause, self.line)
        while added <= len(pieces[0]) and (chunk := next(self.chunks, "")):
            pieces.append(chunk)
            added += len(chunk)
        if added:
            self.text, self.position = "".join(pieces), 0
        return added > 0

    def _fault(self, error: json.JSONDecodeError, ran_out: bool) -> InputError:
        read = self.text[self.position : error.pos]
        if error.msg.startswith("Unterminated") or (ran_out and not self.text[error.pos :].strip()):
            cause = "the JSON record is cut short"
        elif self.text[error.pos] == "\n":
            cause = "the JSON record ends inside a string"
        else:
            near = self.text[error.pos : error.pos + 30].partition("\n")[0]
            cause = f"this is not valid JSON: {error.msg.removesuffix(' at').lower()} at {near!r}"
        # A broken line of JSON Lines may show only on a later line, so only indented JSON names the place itself.
        indented = read.partition("\n")[0].rstrip().endswith(("{", "["))
        return InputError(self.name, cause, self.line + (read.count("\n") if indented else 0))
