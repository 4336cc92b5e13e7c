"""Errors whose message is meant for the user."""


class GoldsiftError(Exception):
    """A request that cannot be met. The message names the bad value and the fix."""


class InputError(GoldsiftError):
    """A file that cannot be read. `line` counts physical lines from 1."""

    def __init__(self, name: str, cause: str, line: int | None = None) -> None:
        super().__init__(f"{name}, line {line}: {cause}" if line else f"{name}: {cause}")
        self.name, self.cause, self.line = name, cause, line


class Conflict(GoldsiftError):
    """Someone else changed the thing first."""
