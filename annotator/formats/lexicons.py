"""Reads candidates from a file in any format."""

from collections.abc import Callable, Iterator

from annotator.errors import GoldsiftError
from annotator.formats import json_records, lexicon_tables, tables, wiktextract, wiktionary
from annotator.formats.emptiness import required
from annotator.formats.entries import Skipped, entry
from annotator.formats.files import InputFile
from annotator.formats.workbooks import is_workbook
from annotator.layers.phrasal_verbs.lexicon import Entry

__all__ = ["LEXICON_FORMATS", "Skipped", "lexicon_format", "read_lexicon"]


def _read_list(file: InputFile) -> Iterator[Entry | Skipped]:
    for number, line in enumerate(file.lines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield entry(number, line)


_READERS: dict[str, Callable[[InputFile], Iterator[Entry | Skipped]]] = {
    "text": _read_list,
    "csv": lexicon_tables.read,
    "tsv": lexicon_tables.read,
    "xlsx": lexicon_tables.read,
    "wiktionary": wiktionary.read,
    "wiktextract": wiktextract.read,
}
LEXICON_FORMATS = tuple(_READERS)


def lexicon_format(file: InputFile) -> str:
    if is_workbook(file):
        return "xlsx"
    if wiktionary.is_xml(file):
        return "wiktionary"
    if json_records.is_json(file) or file.suffix in json_records.SUFFIXES:
        return "wiktextract"
    return "csv" if file.suffix in tables.SUFFIXES or lexicon_tables.is_table(file) else "text"


def read_lexicon(file: InputFile, format: str | None = None) -> Iterator[Entry | Skipped]:
    """In the file's order, repeats included."""
    if format and format not in _READERS:
        raise GoldsiftError(f"{format!r} is not a lexicon format; choose from {', '.join(LEXICON_FORMATS)}")
    read = _READERS[format or lexicon_format(file)]
    # Part of a dump may well hold no phrasal verb.
    return read(file) if read in (wiktionary.read, wiktextract.read) else required(file, read(file), "entries")
