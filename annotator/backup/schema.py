"""Goldsift's tables, whichever version made them: their migrations and their id counters."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.db import connection, transaction

Migration = tuple[str, str]
"""An app's label and a migration's name."""

HISTORY = "django_migrations"
_ADVISORY_LOCK = int.from_bytes(b"goldsift")


def known_migrations() -> set[Migration]:
    """From the files' names alone, because importing them would slow every command down."""
    return {
        (app.label, path.stem) for app in apps.get_app_configs() for path in Path(app.path).glob("migrations/0*.py")
    }


def applied_migrations() -> set[Migration]:
    with connection.cursor() as cursor:
        if HISTORY not in connection.introspection.table_names(cursor):
            return set()
        cursor.execute(f"SELECT app, name FROM {HISTORY}")
        return set(cursor.fetchall())


def from_the_future(migrations: Collection[Migration]) -> str:
    """The ones that this version lacks, in words."""
    return ", ".join(sorted(".".join(migration) for migration in set(migrations) - known_migrations()))


def tables() -> list[str]:
    """All but the migrations' history. An app's prefix also finds the tables of other versions."""
    current = connection.introspection.django_table_names()
    prefixes = tuple(f"{app.label}_" for app in apps.get_app_configs() if app.models)
    return [name for name in connection.introspection.table_names() if name in current or name.startswith(prefixes)]


@contextmanager
def changing_schema() -> Iterator[None]:
    """One transaction, which processes on any machine take in turn."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
        yield


def migrate(targets: Collection[Migration]) -> None:
    """Apply those that are missing. Call it inside `changing_schema`."""
    from django.db.migrations.executor import MigrationExecutor

    def flush_checks(action: str, *_: object) -> None:
        if action == "apply_success":  # PostgreSQL alters no table that has checks pending.
            connection.check_constraints()

    if latest := dict(sorted(set(targets) - applied_migrations())):  # of each app
        before = counters()
        MigrationExecutor(connection, flush_checks).migrate(list(latest.items()))
        raise_counters(before)  # SQLite alters a table by copying it, which forgets its counter.


def _sequences() -> dict[str, str]:
    """Table -> PostgreSQL's sequence for its ids."""
    with connection.cursor() as cursor:
        found = [each for table in tables() for each in connection.introspection.get_sequences(cursor, table)]
    return {each["table"]: connection.ops.quote_name(each["name"]) for each in found}


def counters() -> dict[str, int]:
    """Table -> the highest id that it ever gave out. Hiding half-imported sentences needs ids that only grow."""
    names = tables()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            last = "SELECT pg_sequence_last_value(%s::regclass)"
            rows = [(table, cursor.execute(last, [name]).fetchone()[0]) for table, name in _sequences().items()]
        else:
            rows = cursor.execute("SELECT name, seq FROM sqlite_sequence").fetchall() if names else []
    return {table: value for table, value in rows if value and table in names}


def raise_counters(wanted: Mapping[str, int]) -> None:
    now = counters()
    behind = {table: wanted[table] for table in tables() if wanted.get(table, 0) > now.get(table, 0)}
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            for table, name in _sequences().items():
                if table in behind:
                    cursor.execute("SELECT setval(%s::regclass, %s)", [name, behind[table]])
        else:
            for table, value in behind.items():
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, value])
