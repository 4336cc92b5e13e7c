"""Reading the database as it stood at one moment, while others go on writing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper


@contextmanager
def snapshot() -> Iterator[Callable[[], AbstractContextManager[None]]]:
    """Send this thread's queries to a read transaction that blocks nobody. Yields a way to step outside and write."""
    writer = connections[DEFAULT_DB_ALIAS]
    if writer.in_atomic_block:  # Another connection would not see this transaction's rows.
        yield nullcontext
        return
    reader = writer.copy()
    reader.settings_dict["OPTIONS"].pop("transaction_mode", None)  # IMMEDIATE takes SQLite's one write lock.
    with closing(reader), _through(reader), transaction.atomic():
        with reader.cursor() as cursor:
            if reader.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SELECT count(*) FROM django_migrations")  # The first read fixes the moment.
        yield partial(_through, writer)


@contextmanager
def _through(connection: BaseDatabaseWrapper) -> Iterator[None]:
    before, connections[DEFAULT_DB_ALIAS] = connections[DEFAULT_DB_ALIAS], connection
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = before
