"""Tweets in JSON: Twitter's API v1.1 and v2, and the flat records that scrapers and other tools write."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from annotator.errors import InputError
from annotator.formats.files import InputFile
from annotator.formats.json_records import json_records
from annotator.formats.posts import ID_NAMES, META_NAMES, TEXT_NAMES, Post, is_row_number
from annotator.formats.tables import column_name

Record = dict[str, Any]

_WRAPPERS = ("data", "statuses", "results", "tweets", "tweet")
# A stream's notices, and replies without tweets, have one of these keys.
_NOTICES = frozenset(
    {"delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "event", "friends"}
    | {"meta", "errors", "info", "detail"}
)
_DEEPEST_WRAPPING = 4
_field_name = lru_cache(maxsize=1000)(column_name)


def read(file: InputFile, text_field: str | None = None) -> Iterator[Post]:
    return posts(file, json_records(file), text_field)


def posts(file: InputFile, records: Iterable[tuple[int, Any]], text_field: str | None = None) -> Iterator[Post]:
    text_names = (column_name(text_field),) if text_field else TEXT_NAMES
    for line, record in records:
        includes = _object(record, "includes")
        originals, users = _by_id(includes.get("tweets")), _by_id(includes.get("users"))
        for tweet in _unwrapped(record, text_names):
            if isinstance(tweet, str):
                yield Post(line, tweet)
            elif (text := _text(tweet, originals, text_names)) is not None:
                yield Post(line, _unescaped(text), *_id(tweet), _meta(tweet, users))
            elif not (isinstance(tweet, dict) and _NOTICES.intersection(tweet)):
                found = (
                    f"has the fields {', '.join(map(repr, list(tweet)[:12]))}"
                    if isinstance(tweet, dict)
                    else "is no object"
                )
                cause = f"the record has no {text_field or 'text'} field (it {found}); name one with --text-column"
                raise InputError(file.name, cause, line)


def _object(record: Any, key: str) -> Record:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, dict) else {}


def _objects(values: Any) -> list[Record]:
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []


def _by_id(values: Any) -> dict[str, Record]:
    return {str(value.get("id")): value for value in _objects(values)}


@lru_cache(maxsize=1000)
def _keys_named(keys: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    by_name = {_field_name(key): key for key in reversed(keys)}
    return [by_name[name] for name in names if name in by_name]


def _field(record: Record, names: tuple[str, ...], kind: Any = str) -> Any:
    """The first of the named fields that has a value of this kind."""
    return next((record[key] for key in _keys_named(tuple(record), names) if isinstance(record[key], kind)), None)


def _unwrapped(record: Any, text_names: tuple[str, ...], depth: int = 0) -> Iterator[Any]:
    """The tweets of a page or a search reply, or else the record itself."""
    inner = record
    if isinstance(record, dict) and _field(record, text_names) is None:
        inner = next((record[key] for key in _WRAPPERS if isinstance(record.get(key), dict | list)), record)
    if depth > _DEEPEST_WRAPPING or (inner is record and not isinstance(record, list)):
        yield record
        return
    for item in inner if isinstance(inner, list) else [inner]:
        yield from _unwrapped(item, text_names, depth + 1)


def _text(tweet: Any, originals: dict[str, Record], text_names: tuple[str, ...]) -> str | None:
    """The whole text. A retweet's own text is cut short, so its original's is taken where the file has it."""
    if not isinstance(tweet, dict):
        return None
    if text_names is not TEXT_NAMES:
        return _field(tweet, text_names)
    sources = [_object(tweet, "retweeted_status"), _object(tweet, "retweetedTweet")]
    for reference in _objects(tweet.get("referenced_tweets")):
        if reference.get("type") == "retweeted":
            sources += [originals.get(str(reference.get("id")), {}), reference]
    for source in filter(None, [*sources, tweet]):
        for part in filter(None, [_object(source, "extended_tweet"), _object(source, "note_tweet"), source]):
            if (text := _field(part, TEXT_NAMES)) is not None:
                return text
    return None


def _unescaped(text: str) -> str:
    """Twitter escapes only these three. A general decoder would damage URLs such as ?a=1&copy=2."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _id(tweet: Record) -> tuple[str, bool]:
    """The id, and whether it is safe to skip another tweet that has it."""
    id = _field(tweet, ID_NAMES, str | int)
    if not isinstance(id, int):
        return id or "", bool(id)
    may_be_rounded = not -(2**64) < id < 2**64 or (id > 2**53 and Decimal(repr(float(id))) == id)  # by JavaScript
    return str(id), not (isinstance(id, bool) or may_be_rounded or is_row_number(str(id)))


def _meta(tweet: Record, users: dict[str, Record]) -> dict[str, str]:
    user = _object(tweet, "user") or _object(tweet, "author") or users.get(str(tweet.get("author_id")), {})
    author = _field(user, META_NAMES["author"]) or _field(tweet, META_NAMES["author"], str | int)
    meta = {"author": author, "date": _field(tweet, META_NAMES["date"], str | int)}
    return {key: str(value) for key, value in meta.items() if value}
