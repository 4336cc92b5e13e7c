"""Many rows from plain tuples. `bulk_create` and `bulk_update` spend ten times as long building models and SQL."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import orjson
from django.db import connection, models

from annotator.models.fields import PackedField, TokensField

Rows = Iterable[Sequence[Any]]


@cache
def _columns(model: type[models.Model], *fields: str) -> list[str]:
    return [connection.ops.quote_name(model._meta.get_field(name).column) for name in fields]  # type: ignore[union-attr,arg-type]


def pack_rows(model: type[models.Model], fields: Sequence[str], rows: Rows) -> list[Sequence[Any]]:
    """The rows as the database takes them. Strings, numbers, booleans and None pass as they are."""
    columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
    for index, name in enumerate(fields if columns else ()):
        field = model._meta.get_field(name)
        if isinstance(field, PackedField | TokensField):
            columns[index] = map(field.get_prep_value, columns[index])
        elif isinstance(field, models.DateTimeField):
            columns[index] = map(connection.ops.adapt_datetimefield_value, columns[index])
    return list(zip(*columns, strict=True))


def execute(sql: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)


def insert_packed(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    target = f"{model._meta.db_table} ({', '.join(_columns(model, *fields))})"
    if connection.vendor == "sqlite":
        execute(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", rows)
        return
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {target} FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        insert_packed(model, fields, pack_rows(model, fields, rows))


def update_rows(model: type[models.Model], fields: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row holds the values of `fields`, then the primary key."""
    table, columns = model._meta.db_table, _columns(model, *fields)
    packed = pack_rows(model, fields, rows)
    if connection.vendor == "sqlite":
        execute(f"UPDATE {table} SET {', '.join(f'{column} = %s' for column in columns)} WHERE id = %s", packed)
    elif packed:  # One statement spares PostgreSQL planning each row's.
        names = [*(column.strip('"') for column in columns), "id"]
        records = {row[-1]: dict(zip(names, row, strict=True)) for row in packed}
        execute(
            f"UPDATE {table} SET {', '.join(f'{column} = new.{column}' for column in columns)} "
            f"FROM json_populate_recordset(NULL::{table}, %s) AS new WHERE {table}.id = new.id",
            [[orjson.dumps([*records.values()], option=orjson.OPT_SERIALIZE_NUMPY).decode()]],
        )


def delete_rows(model: type[models.Model], ids: Iterable[int]) -> None:
    execute(f"DELETE FROM {model._meta.db_table} WHERE id = %s", [(pk,) for pk in ids])


def refresh_statistics(*tables: type[models.Model]) -> None:
    """Until PostgreSQL learns that a table has grown, which takes it a minute, it scans where it should look up."""
    if connection.vendor == "postgresql":
        for model in tables:
            fields = [f.name for f in model._meta.fields if not isinstance(f, PackedField | models.TextField)]
            with connection.cursor() as cursor:
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table} ({', '.join(_columns(model, *fields))})")
