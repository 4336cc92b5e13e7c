"""The folders that belong with the database, and writing a file that survives a crash whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

FOLDERS = ("models", "releases")
"""In the home, each with a folder for each corpus id. A path in them never gets other content."""


def kept_files() -> list[Path]:
    """Relative to the home, without work in progress."""
    found = []
    for name in FOLDERS:
        for folder, subfolders, files in os.walk(settings.HOME / name):
            subfolders[:] = [each for each in subfolders if each != "scratch"]
            found += [Path(folder, file).relative_to(settings.HOME) for file in files]
    return sorted(found)


def move_durably(draft: Path, path: Path) -> None:
    """Once this returns, even a power cut leaves the whole file under its new name."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def private_draft(path: Path) -> Iterator[Path]:
    """A file for its owner alone, which takes the path's place if all goes well."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".goldsift-") as folder:
        (draft := Path(folder) / "draft").touch(mode=0o600)
        yield draft
        move_durably(draft, path)
