"""Grouping and joining on disk, so that memory stays flat."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import NamedTuple


def scratch_database() -> AbstractContextManager[sqlite3.Connection]:
    """Given no name, SQLite uses a private file that vanishes with the connection."""
    return closing(sqlite3.connect(""))


class Entry(NamedTuple):
    """A sentence on one side of a comparison."""

    name: str
    words: str
    content: bytes


class Pairing:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def pairs(self) -> Iterator[tuple[bytes, bytes | None, bool]]:
        """Each left entry in order, its partner if it has one, and whether their words are the same."""
        return self._database.execute(
            "SELECT l.content, r.content, l.words IS r.words FROM lefts l "
            "LEFT JOIN pairs ON pairs.lefts = l.rowid LEFT JOIN rights r ON r.rowid = pairs.rights ORDER BY l.rowid"
        )

    def spare(self) -> Iterator[bytes]:
        """The right entries that have no partner."""
        query = "SELECT content FROM rights WHERE rowid NOT IN (SELECT rights FROM pairs) ORDER BY rowid"
        return (content for (content,) in self._database.execute(query))


@contextmanager
def paired(lefts: Iterable[Entry], rights: Iterable[Entry]) -> Iterator[Pairing]:
    """Entries pair by name and words, failing that by words, and last by name. Repeats pair in order."""
    with scratch_database() as database:
        for side, entries in (("lefts", lefts), ("rights", rights)):
            database.execute(f"CREATE TABLE {side} (name, words, content)")
            database.executemany(f"INSERT INTO {side} VALUES (?, ?, ?)", entries)
        database.execute("CREATE TABLE pairs (lefts INTEGER PRIMARY KEY, rights INTEGER UNIQUE)")
        for key in ("name, words", "words", "name"):
            for side in ("lefts", "rights"):
                database.execute(f"DROP TABLE IF EXISTS free_{side}")
                database.execute(
                    f"CREATE TABLE free_{side} AS SELECT rowid AS id, {key}, "
                    f"row_number() OVER (PARTITION BY {key} ORDER BY rowid) AS turn "
                    f"FROM {side} WHERE rowid NOT IN (SELECT {side} FROM pairs)"
                )
            database.execute(f"CREATE INDEX by_key ON free_rights ({key}, turn)")
            database.execute(
                f"INSERT INTO pairs SELECT l.id, r.id FROM free_lefts l CROSS JOIN free_rights r USING ({key}, turn)"
            )
        yield Pairing(database)
