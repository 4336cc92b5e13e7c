"""Reads tweets from a file in any format."""

import re
from collections.abc import Iterable, Iterator

from annotator import limits
from annotator.errors import GoldsiftError, InputError
from annotator.formats import bio, exported_tweets, json_records, norm, tables, tweet_tables, twitter, twitter_archive
from annotator.formats.emptiness import required
from annotator.formats.files import InputFile
from annotator.formats.posts import Post, storable
from annotator.formats.workbooks import is_workbook
from annotator.text.sentence import Sentence
from annotator.text.tokeniser import tokenise

TWEET_FORMATS = ("text", "csv", "tsv", "xlsx", "json", "jsonl", "archive", "bio", "norm")
LONGEST_ID = 200

_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|mediawiki)\b", re.IGNORECASE)


def tweet(text: str, id: str, document: str = "") -> Sentence:
    text = storable(text)
    offsets = tokenise(text)
    return Sentence(id, document or id, text, [text[start:end] for start, end in offsets], offsets)


def tweet_format(file: InputFile, text_column: str | None = None) -> str:
    """Told from the content, and from the name only where damage hides what the content is."""
    if is_workbook(file):
        return "xlsx"
    if twitter_archive.is_archive(file):
        return "archive"
    if json_records.is_json(file):
        return "json"
    if _MARKUP.match(file.head()):
        raise InputError(file.name, f"this is XML or HTML; tweets are read from {', '.join(TWEET_FORMATS)}", 1)
    if text_column:
        return "csv"
    if bio.is_bio(file) and file.suffix != ".norm":
        return "bio"
    if norm.is_norm(file) or file.suffix == ".norm":
        return "norm"
    if file.suffix in bio.SUFFIXES:
        return "bio"
    if tweet_tables.is_table(file) or file.suffix in tables.SUFFIXES:
        return "csv"
    return "json" if file.suffix in json_records.SUFFIXES else "text"


def read_tweets(file: InputFile, format: str | None = None, text_column: str | None = None) -> Iterator[Sentence]:
    """Tweets without tokens, such as empty cells, are left out."""
    format = format or tweet_format(file, text_column)
    tweets = _read(file, format, text_column)
    # A search ends with an empty page, and most files of an archive hold no tweets.
    may_be_empty = format == "archive" or (format in ("json", "jsonl") and file.head().strip())
    return tweets if may_be_empty else required(file, tweets, "tweets")


def _read(file: InputFile, format: str, text_column: str | None) -> Iterator[Sentence]:
    match format:
        case "bio":
            yield from bio.read(file)
        case "norm":
            yield from norm.read(file)
        case "text":
            yield from _tokenised(file, (Post(number, line) for number, line in enumerate(file.lines(), 1)))
        case "csv" | "tsv" | "xlsx":
            yield from _tokenised(file, tweet_tables.read(file, text_column))
        case "archive":
            yield from _tokenised(file, twitter_archive.read(file))
        case "json" | "jsonl" if exported_tweets.is_export(file):
            yield from exported_tweets.read(file)
        case "json" | "jsonl":
            yield from _tokenised(file, twitter.read(file, text_column))
        case _:
            raise GoldsiftError(f"{format!r} is not a tweet format; choose from {', '.join(TWEET_FORMATS)}")


def _tokenised(file: InputFile, posts: Iterable[Post]) -> Iterator[Sentence]:
    count = 0
    for post in posts:
        if len(post.text) > limits.SENTENCE_CHARACTERS:
            raise InputError(file.name, f"the tweet has over {limits.SENTENCE_CHARACTERS:,} characters", post.line)
        if len(post.id) > LONGEST_ID:
            raise InputError(file.name, f"the id {post.id[:40]!r}... has over {LONGEST_ID} characters", post.line)
        sentence = tweet(post.text, storable(post.id) or f"{file.stem}-{count + 1}", file.stem)
        if len(sentence.tokens) > limits.SENTENCE_TOKENS:
            raise InputError(file.name, f"the tweet has over {limits.SENTENCE_TOKENS:,} tokens; split it", post.line)
        if sentence.tokens:
            count += 1
            sentence.has_own_id = post.has_own_id
            sentence.meta = {key: storable(value) for key, value in (post.meta or {}).items()}
            yield sentence
