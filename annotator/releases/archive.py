"""A zip that holds one folder, with the checksum of each file."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotator.errors import GoldsiftError

CHECKSUMS = "SHA256SUMS"


class Archive:
    def __init__(self, file: zipfile.ZipFile, folder: str) -> None:
        self._file, self._folder = file, folder
        self.files: list[dict[str, Any]] = []

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest, path = hashlib.sha256(), f"{self._folder}/{name}"
        with self._file.open(path, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        entry = self._file.getinfo(path)
        entry.external_attr = 0o100644 << 16  # Unpacked, it is readable by all.
        self.files.append({"name": name, "size": entry.file_size, "sha256": digest.hexdigest()})


@contextmanager
def new_archive(path: Path, folder: str) -> Iterator[Archive]:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as file:
        yield (archive := Archive(file, folder))
        archive.add(CHECKSUMS, [f"{each['sha256']}  {each['name']}\n".encode() for each in archive.files])


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error) as error:
        raise GoldsiftError(f"{path.name} is missing or damaged on the server. Restore it from a backup.") from error


def member_lines(path: Path, name: str) -> Iterator[bytes]:
    with readable(path), zipfile.ZipFile(path) as file:
        folder = file.namelist()[0].partition("/")[0]
        yield from io.BufferedReader(file.open(f"{folder}/{name}"), 1 << 16)  # type: ignore[type-var]
