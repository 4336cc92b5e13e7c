"""A raw tweet before tokenising, and the names under which exports keep its parts."""

import re
from typing import NamedTuple

# As `tables.column_name` spells them, best first.
TEXT_NAMES = (
    *("fulltext", "tweettext", "text", "rawcontent", "tweetcontent", "content", "tweet", "tweetbody", "originaltweet"),
    *("renderedcontent", "posttext", "statustext", "sentimenttext", "message", "body", "tweets", "texts", "post"),
)
ID_NAMES = ("idstr", "tweetid", "statusid", "postid", "id")
META_NAMES = {
    "author": (
        *("screenname", "userscreenname", "username", "authorusername", "handle", "author", "user", "fromuser"),
        *("authorid", "userid"),
    ),
    "date": ("createdat", "tweetcreatedat", "tweetcreated", "datetime", "date", "timestamp", "time"),
}

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Post(NamedTuple):
    line: int
    text: str
    id: str = ""
    has_own_id: bool = False  # whether `id` names this tweet in any file, so that a second copy can be skipped
    meta: dict[str, str] | None = None


def is_row_number(id: str) -> bool:
    """Every file numbers its rows from the same start, so such an id says nothing about which tweet it is."""
    return id.isdigit() and len(id) < 7


def storable(text: str) -> str:
    """NUL and halves of surrogate pairs, which JSON can spell but no database can hold, become U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text)
