"""The files that a user hands over: plain, compressed, in folders or in archives. Nothing is unpacked to disk."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, BinaryIO

from annotator import limits
from annotator.errors import GoldsiftError, InputError

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open}
_NEVER_TEXT = (".tar", ".tgz", ".xz", ".7z", ".rar", ".zip", ".pdf", ".doc", ".docx", ".xls", ".xlsx", ".png", ".jpg")
_CHUNK = 64 * 1024
_NOT_DATA = (".", "~$", "__macosx", "readme", "license", "licence", "thumbs.db", "desktop.ini")

# Bytes that do not decode become NUL, which no text holds, so one search finds the line of either.
_BAD_BYTES_AS_NUL = "goldsift-nul"
codecs.register_error(_BAD_BYTES_AS_NUL, lambda error: ("\0", error.end))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Turns whatever the system or a decompressor raises into a message."""
    try:
        yield
    except (OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged, cut short or locked ({error})"
        raise InputError(name, f"the file cannot be read: {cause}") from error


def _unpacked_limit(packed_size: int) -> int:
    return max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * packed_size)


def _too_large(name: str, limit: int) -> InputError:
    return InputError(
        name, f"it unpacks to over {limit // limits.MEGABYTE:,} MB, the limit for its size; unpack it first"
    )


class _Unpacked(io.RawIOBase):
    """A file's decompressed bytes, up to its limit."""

    def __init__(self, file: "InputFile") -> None:
        self._file, self._count, self._streams = file, 0, ExitStack()
        with _reading(file.name):
            self._stored = self._stream = self._streams.enter_context(file.open_stored())
        if file.compression:
            self._stream = self._streams.enter_context(_DECOMPRESSORS[file.compression](self._stored))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _reading(self._file.name):
            data = self._stream.read(len(buffer))
            self._file.position = self._stored.tell()
        self._count += len(data)
        if self._count > self._file.limit:
            raise _too_large(self._file.name, self._file.limit)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._streams.close()
        super().close()


class InputFile:
    """One file's content, which can be read any number of times. `size` counts its bytes as stored."""

    def __init__(
        self, name: str, open_stored: Callable[[], IO[bytes]], size: int, encoding: str = "utf-8", limit: int = 0
    ) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except (LookupError, ValueError):
            raise GoldsiftError(f"{encoding!r} is not an encoding; try --encoding utf-8, cp1252 or utf-16") from None
        self.name, self.open_stored, self.size, self.encoding = name, open_stored, size, encoding
        self.limit, self.position = limit or _unpacked_limit(size), 0
        path = PurePosixPath(name)
        self.compression = path.suffix.lower() if path.suffix.lower() in _DECOMPRESSORS else ""
        path = PurePosixPath(path.stem) if self.compression else path
        self.stem, self.suffix = path.stem, path.suffix.lower()

    @classmethod
    def from_bytes(cls, name: str, content: bytes, encoding: str = "utf-8") -> "InputFile":
        return cls(name, partial(io.BytesIO, content), len(content), encoding)

    def open(self) -> BinaryIO:
        """The decompressed bytes, as a stream that cannot seek."""
        return io.BufferedReader(_Unpacked(self), _CHUNK)

    def chunks(self) -> Iterator[str]:
        """The text in pieces, with LF for every line end and without the byte-order mark."""
        line = 1
        with io.TextIOWrapper(self.open(), self.encoding, _BAD_BYTES_AS_NUL) as stream:
            chunk = self._decode(stream).removeprefix("\ufeff")
            while chunk:
                if "\0" in chunk:
                    raise self._not_text(line + chunk.count("\n", 0, chunk.index("\0")))
                line += chunk.count("\n")
                yield chunk
                chunk = self._decode(stream)

    def _decode(self, stream: IO[str]) -> str:
        try:
            return stream.read(_CHUNK)
        except UnicodeError:  # UTF-16 without its byte-order mark
            raise self._not_text(1) from None

    def _not_text(self, line: int) -> InputError:
        if self.suffix in _NEVER_TEXT:
            return InputError(self.name, f"a {self.suffix} file cannot be read here; give text files, plain or zipped")
        cause = f"this is not {self.encoding} text; if it is text, name its encoding, as in --encoding cp1252 or utf-16"
        return InputError(self.name, cause, line)

    def lines(self) -> Iterator[str]:
        """The lines without their ends. Only LF, CRLF and CR end a line."""
        return chain.from_iterable(self._line_batches())

    def _line_batches(self) -> Iterator[list[str]]:
        unfinished: list[str] = []
        count = 0
        for chunk in self.chunks():
            *lines, rest = chunk.split("\n")
            if lines:
                lines[0] = "".join([*unfinished, lines[0]])
                unfinished.clear()
                count += len(lines)
                yield lines
            unfinished.append(rest)
            if len(unfinished) * _CHUNK > limits.LINE_CHARACTERS:
                raise InputError(self.name, f"the line has over {limits.LINE_CHARACTERS:,} characters", count + 1)
        if last := "".join(unfinished):
            yield [last]

    def head(self) -> str:
        """The start of the text, for telling the format. It may stop inside a line."""
        return next(self.chunks(), "")

    def digest(self) -> str:
        digest = hashlib.sha256()
        with self.open() as stream:
            while data := stream.read(_CHUNK):
                digest.update(data)
        return digest.hexdigest()

    def fraction_read(self) -> float:
        """How far the latest reading has come."""
        return min(1.0, self.position / self.size) if self.size else 1.0


def input_files(paths: Iterable[Path], encoding: str = "utf-8") -> Iterator[InputFile]:
    """Each file that the paths name or hold, with folders and archives in sorted order."""
    for path in map(Path, paths):
        found = False
        for file in _files_under(path, encoding):
            found = True
            yield file
        if not found:
            raise InputError(path.name, "it holds no files to import")


def _is_data(path: PurePath) -> bool:
    return not any(part.lower().startswith(_NOT_DATA) for part in path.parts if part != "..")


def _files_under(path: Path, encoding: str) -> Iterator[InputFile]:
    if not path.exists():
        raise InputError(str(path), "there is no such file or folder")
    if not path.is_dir():
        yield from _files_in(path, path.name, encoding)
        return
    for child in sorted(path.rglob("*")):
        if _is_data(relative := child.relative_to(path)) and child.is_file():
            yield from _files_in(child, f"{path.resolve().name}/{relative.as_posix()}", encoding)


def _files_in(path: Path, name: str, encoding: str) -> Iterator[InputFile]:
    if not path.is_file():
        raise InputError(name, "this is a pipe or a device; save its content to a file first")
    size = path.stat().st_size
    if path.suffix.lower() != ".zip":
        yield InputFile(name, lambda: path.open("rb"), size, encoding)
        return
    with _reading(name):
        archive = zipfile.ZipFile(path)  # closes when the last of its InputFiles goes
    members = [m for m in archive.infolist() if not m.filename.endswith("/") and _is_data(PurePosixPath(m.filename))]
    if len(members) > limits.ARCHIVE_MEMBERS:
        raise InputError(name, f"it holds over {limits.ARCHIVE_MEMBERS:,} files; split it")
    limit = _unpacked_limit(size)
    if (total := sum(member.file_size for member in members)) > limit:
        raise _too_large(name, limit)
    for member in sorted(members, key=lambda member: member.filename.split("/")):
        share = max(1, limit * member.file_size // max(1, total))  # members may be compressed again
        yield InputFile(f"{name}/{member.filename}", partial(archive.open, member), member.file_size, encoding, share)
