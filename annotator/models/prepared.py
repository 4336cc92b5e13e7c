"""Queries whose SQL is built once. The ORM takes longer to build a lookup by key than the database to run it."""

from collections.abc import Callable, Collection
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, models

_FIRST_MARK = -(2**62)
"""While the SQL is built, numbers from here up stand for the values that each call gives."""


class _Statement:
    def __init__(self, rows: models.QuerySet[Any], marks: int) -> None:
        self.compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, parameters = self.compiler.as_sql()
        places = {str(_FIRST_MARK + place): place for place in range(marks)}
        self.parameters = [(places.get(str(parameter)), parameter) for parameter in parameters]
        self.converters = self.compiler.get_converters([column for column, _, _ in self.compiler.select])
        self.model = None if rows.query.values_select else rows.model

    def run(self, values: list[Any]) -> list[Any]:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, [fixed if place is None else values[place] for place, fixed in self.parameters])
            rows = self.compiler.apply_converters(cursor.fetchall(), self.converters)
        return [self.model.from_db(DEFAULT_DB_ALIAS, (), row) for row in rows] if self.model else list(rows)


def prepared(build: Callable[..., models.QuerySet[Any]]) -> Callable[..., list[Any]]:
    """Turns a function that builds a query into one that returns its rows: whole models, or `values_list` rows.

    The arguments are numbers, strings or collections of them, and `build` may only pass them to a filter.
    """

    @lru_cache(32)
    def statement(*sizes: int) -> _Statement:
        marks = count(_FIRST_MARK)
        rows = build(*[list(islice(marks, size)) if size else next(marks) for size in sizes])
        return _Statement(rows, next(marks) - _FIRST_MARK)

    @wraps(build)
    def fetch(*arguments: int | str | Collection[int] | None) -> list[Any]:
        sizes: list[int] = []
        values: list[Any] = []
        for argument in arguments:
            if argument is None or isinstance(argument, int | str):
                sizes.append(0)
                values.append(argument)
            else:  # Padding a short one to a power of two keeps the statements few.
                sizes.append(max(len(argument), min(1 << (len(argument) - 1).bit_length(), 512)))
                values += [*argument, *[None] * (sizes[-1] - len(argument))]
        return statement(*sizes).run(values)

    return fetch
