"""The archive that Twitter gives an account's owner: JSON behind a JavaScript assignment, among many other files."""

import re
from collections.abc import Iterator
from typing import Any

from annotator.formats import twitter
from annotator.formats.files import InputFile
from annotator.formats.json_records import json_records
from annotator.formats.posts import Post

_ASSIGNMENT = re.compile(r"\s*(?:window\.(?:YTD\.(\w+)\.part\d+|__THAR_CONFIG)|Grailbird\.data\.(tweets)_\w+)\s*=")
_WITH_TWEETS = ("tweet", "tweets", "community_tweet", "note_tweet")
# The archive's viewer and its pictures.
_NOT_DATA = re.compile(r"(^|/)(Your archive\.html$|assets/(js|images|fonts)/|(data/\w+|tweet|profile)_media/)")


def is_archive(file: InputFile) -> bool:
    return bool(_NOT_DATA.search(file.name) or _ASSIGNMENT.match(file.head()))


def read(file: InputFile) -> Iterator[Post]:
    """Gives nothing for the archive's other files, so private messages and likes are never imported."""
    if _NOT_DATA.search(file.name):
        return
    assignment = _ASSIGNMENT.match(file.head())
    if not assignment or (assignment[1] or assignment[2]) in _WITH_TWEETS:
        records = json_records(file, assignment.end() if assignment else 0)
        yield from twitter.posts(file, ((line, _as_tweet(record)) for line, record in records))


def _as_tweet(record: Any) -> Any:
    match record:
        case {"noteTweet": {"noteTweetId": id, "core": {"text": text}} as note}:
            return {"id_str": id, "text": text, "created_at": note.get("createdAt")}
    return record
