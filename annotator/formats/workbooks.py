"""The rows of a spreadsheet, as text."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineWorkbook

from annotator import limits
from annotator.errors import InputError
from annotator.formats.files import InputFile

MOST_CELLS = 50_000_000  # in the rectangle that a sheet's values span, which is held in memory whole

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'\br="([A-Z]+)(\d{1,12})"[^<>]{0,200}(?<!/)>')


def is_workbook(file: InputFile) -> bool:
    with file.open() as stream:
        return stream.read(4) in (_ZIP, _OLD_EXCEL)


def sheets(file: InputFile) -> Iterator[list[list[str]]]:
    """Each sheet's rows from row 1."""
    with file.open() as stream:
        content = io.BytesIO(stream.read())
    with _damage_as_message(file):
        if zipfile.is_zipfile(content):
            _check_size(file, zipfile.ZipFile(content))
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
    for name in workbook.sheet_names:
        with _damage_as_message(file):
            rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        yield [[_text(cell) for cell in row] for row in rows]


def _text(cell: object) -> str:
    """A spreadsheet keeps 15 digits, so a longer number stays in the exponent form that shows it was rounded."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return f"{cell:.15g}"
    return str(cell).replace("\r\n", "\n")


def _check_size(file: InputFile, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > file.limit:
        raise InputError(file.name, f"it unpacks to over {file.limit // limits.MEGABYTE:,} MB; save it as CSV")
    for name in archive.namelist():
        if "worksheets/" in name:
            rows = columns = 0
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                rows, columns = max(rows, int(cell[2])), max(columns, _column_number(cell[1]))
            if rows * columns > MOST_CELLS:
                cause = (
                    f"a sheet spans over {MOST_CELLS:,} cells; delete stray cells far from the table, or save it as CSV"
                )
                raise InputError(file.name, cause)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number


@contextmanager
def _damage_as_message(file: InputFile) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        cause = f"this is not a workbook that can be read ({error}); save it again as .xlsx or CSV"
        raise InputError(file.name, cause) from error
