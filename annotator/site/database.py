"""Brings the database up to date before any command uses it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks
from django.db import connection
from django.utils import timezone

from annotator.backup import schema
from annotator.errors import GoldsiftError


@contextmanager
def home_locked() -> Iterator[None]:
    """Commands that start meanwhile wait."""
    with (settings.HOME / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


def prepare_database() -> None:
    """An upgrade happens whole or not at all."""
    with home_locked():
        applied, known = schema.applied_migrations(), schema.known_migrations()
        if applied == known:
            return
        if newer := schema.from_the_future(applied):
            raise GoldsiftError(
                f"A newer Goldsift has upgraded this database ({newer}), so this one has left it alone. Install the "
                "newer version, or go back with `goldsift restore --force` and a backup from before the upgrade."
            )
        if applied and connection.vendor == "sqlite":
            _back_up()
        with schema.changing_schema():
            schema.migrate(known)


def _back_up() -> None:
    from annotator.backup.writing import back_up

    (folder := settings.HOME / "backups").mkdir(mode=0o700, exist_ok=True)
    path = folder / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
    print(f"Upgrading the database, after backing it up to {path}", file=sys.stderr)
    back_up(path)
