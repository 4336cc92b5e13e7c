"""Rebuilding an installation from a backup, whole or not at all."""

import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgpack
import orjson
from django.conf import settings
from django.contrib.auth.models import User
from django.db import DataError, IntegrityError, connection

from annotator.backup import schema
from annotator.backup.files import FOLDERS, kept_files, private_draft
from annotator.backup.writing import FILES, FORMAT, MANIFEST, TABLES, Manifest
from annotator.errors import GoldsiftError, InputError
from annotator.jobs.leases import living_workers
from annotator.models import Corpus, Job, Worker
from annotator.models.bulk import execute

_INSIDE = re.compile(rf"({'|'.join(FOLDERS)})(/(?!\.\.?(/|$))[^/\\:\0]+)+")
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError, msgpack.UnpackException)


def restore(path: Path, *, force: bool = False) -> Manifest:
    """New files go in beside the old ones, one transaction swaps the tables, and only then do the old files go."""
    with _reading(path) as archive:
        manifest = _read_manifest(archive, path.name)
        before, wanted = set(kept_files()), set(map(Path, manifest["files"]))
        try:
            with schema.changing_schema():
                if _holds_data():
                    _check_replaceable(force)
                _replace_tables(archive, manifest)
                schema.migrate(schema.known_migrations())
                _free_jobs()
                for name in manifest["files"]:
                    _add_file(archive, name)
                connection.check_constraints()
        except Exception:
            _remove(wanted - before)
            raise
    _remove(before - wanted)
    return manifest


@contextmanager
def _reading(path: Path) -> Iterator[ZipFile]:
    with path.open("rb") as file:
        try:
            yield ZipFile(file)
        except (*_DAMAGE, DataError, IntegrityError) as error:
            cause = f"this is not a Goldsift backup, or it is damaged ({error}). Nothing was changed."
            raise InputError(path.name, cause) from error


def _read_manifest(archive: ZipFile, name: str) -> Manifest:
    if any(member.header_offset < 0 for member in archive.infolist()):
        raise ValueError("its beginning is missing")
    manifest = orjson.loads(archive.read(MANIFEST))
    newer = f"format {manifest['format']}" if manifest["format"] > FORMAT else ""
    if newer := newer or schema.from_the_future([(app, each) for app, each in manifest["migrations"]]):
        raise InputError(name, f"a newer Goldsift made this backup ({newer}). Install that version to restore it.")
    for file in manifest["files"]:
        if not _INSIDE.fullmatch(file):
            raise ValueError(f"{file!r} lies outside the folders {' and '.join(FOLDERS)}")
    return manifest


def _holds_data() -> bool:
    """Whatever the schema's version."""
    with connection.cursor() as cursor:
        tables = {Corpus._meta.db_table, User._meta.db_table}.intersection(schema.tables())
        return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)


def _check_replaceable(force: bool) -> None:
    if not force:
        raise GoldsiftError(
            "This installation already has corpora or people, and restoring would replace them all. "
            "Set GOLDSIFT_HOME (and DATABASE_URL) to an empty one, or add --force."
        )
    if living_workers():  # Their jobs, and people's open screens, would write old ids into the new data.
        raise GoldsiftError("Goldsift is running on this data. Stop the server and its workers, then restore.")


def _replace_tables(archive: ZipFile, manifest: Manifest) -> None:
    quote, cascade = connection.ops.quote_name, " CASCADE" * (connection.vendor == "postgresql")
    with connection.cursor() as cursor:
        for table in (*schema.tables(), schema.HISTORY):
            cursor.execute(f"DROP TABLE IF EXISTS {quote(table)}{cascade}")
        schema.migrate([(app, name) for app, name in manifest["migrations"]])
        if odd := set(schema.tables()) ^ set(manifest["tables"]):
            raise ValueError(f"its tables do not fit its version: {', '.join(sorted(odd))}")
        for table, about in manifest["tables"].items():
            cursor.execute(f"DELETE FROM {quote(table)}")  # A migration may have put rows in.
            if odd := {column[0] for column in _description(cursor, table)} ^ set(about["columns"]):
                raise ValueError(f"the columns of {table} do not fit its version: {', '.join(sorted(odd))}")
            with archive.open(TABLES + table) as member:
                _load(cursor, table, about["columns"], msgpack.Unpacker(member, use_list=False, max_buffer_size=0))
            if cursor.execute(f"SELECT count(*) FROM {quote(table)}").fetchone()[0] != about["rows"]:
                raise ValueError(f"{table} should have {about['rows']:,} rows")
    connection.check_constraints()
    schema.raise_counters(manifest["counters"])


def _description(cursor: Any, table: str) -> Any:
    return cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)} LIMIT 0").description


def _load(cursor: Any, table: str, columns: list[str], batches: Iterator[Any]) -> None:
    target = f"{connection.ops.quote_name(table)} ({', '.join(map(connection.ops.quote_name, columns))})"
    if connection.vendor == "postgresql":
        with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for rows in batches:
                for row in rows:
                    copy.write_row(row)
    else:
        for rows in batches:
            execute(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def _free_jobs() -> None:
    """Unfinished jobs start again from the top, as after a crash. What an import half wrote stays hidden."""
    Worker.objects.all().delete()
    Job.objects.exclude(parent=None).delete()
    Job.objects.filter(state__in=[Job.QUEUED, Job.RUNNING]).update(
        state=Job.QUEUED, owner="", progress=0, message="It was unfinished in the backup. It will run again."
    )


def _add_file(archive: ZipFile, name: str) -> None:
    path = settings.HOME / name
    (settings.HOME / Path(name).parts[0]).mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(FILES + name) as member, private_draft(path) as draft, draft.open("wb") as file:
        shutil.copyfileobj(member, file)


def _remove(files: set[Path]) -> None:
    """With the folders that they leave empty."""
    for file in files:
        (settings.HOME / file).unlink(missing_ok=True)
        for folder in (settings.HOME / parent for parent in file.parents[:-2]):
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
