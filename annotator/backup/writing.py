"""A backup is a zip: a manifest, each table as batches of rows in MessagePack, and the home's files."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgpack
import orjson
from django.conf import settings
from django.db import connection

from annotator.backup import schema
from annotator.backup.files import kept_files, private_draft
from annotator.backup.snapshot import snapshot
from annotator.errors import GoldsiftError
from annotator.wording import counted

FORMAT = 1
MANIFEST, TABLES, FILES = "goldsift-backup.json", "tables/", "files/"
BATCH = 500

Manifest = dict[str, Any]


def back_up(path: Path) -> Manifest:
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise GoldsiftError(f"Cannot write {path}. Name a file in a folder that exists, such as goldsift-backup.zip.")
    if path.resolve().parent == settings.HOME and path.name.startswith(("goldsift.sqlite3", "secret_key")):
        raise GoldsiftError(f"{path} is Goldsift's own file. Give the backup another name.")
    with private_draft(path) as draft, draft.open("wb") as file:
        return write_backup(file)


def write_backup(file: IO[bytes]) -> Manifest:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive, snapshot():
        manifest = {
            "format": FORMAT,
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "migrations": sorted(schema.applied_migrations()),
            "counters": schema.counters(),
            "files": _add_files(archive),  # A file is in place before its row, so the snapshot's files are here.
            "tables": {table: _add_table(archive, table) for table in schema.tables()},
        }
        archive.writestr(MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
    return manifest


def _add_files(archive: ZipFile) -> list[str]:
    added = []
    for path in kept_files():
        with suppress(FileNotFoundError):  # An old detector has just made room for a new one.
            method = ZIP_STORED if path.suffix == ".zip" else ZIP_DEFLATED
            archive.write(settings.HOME / path, FILES + path.as_posix(), method)
            added.append(path.as_posix())
    return added


def _add_table(archive: ZipFile, table: str) -> dict[str, Any]:
    count, packer = 0, msgpack.Packer(default=_portable)
    with connection.chunked_cursor() as cursor, archive.open(TABLES + table, "w", force_zip64=True) as member:
        cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} ORDER BY 1")
        columns = [column[0] for column in cursor.description]
        while rows := cursor.fetchmany(BATCH):
            member.write(packer.pack(rows))
            count += len(rows)
    return {"columns": columns, "rows": count}


def _portable(value: Any) -> str:
    """As SQLite stores it, which PostgreSQL reads too."""
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)
    return value.hex if isinstance(value, UUID) else str(value)


def contents(manifest: Manifest) -> str:
    """In words."""
    rows = (counted(manifest["tables"][f"annotator_{noun}"]["rows"], noun) for noun in ("sentence", "label"))
    return f"{', '.join(rows)} and {counted(len(manifest['files']), 'file')}"
