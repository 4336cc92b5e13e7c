from collections.abc import Iterator
from typing import Any

import orjson
from django.core.management.base import CommandParser

from annotator.management.base import CorpusCommand
from annotator.releases.diff import Diff, describe, summary_lines
from annotator.releases.shelf import find_release
from annotator.services.corpora import find_corpus


class Command(CorpusCommand):
    help = "Show what changed from one release to another."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("old")
        parser.add_argument("new")
        parser.add_argument("--json", action="store_true", help="a line for each sentence, then one with the summary")

    def handle(self, *, corpus: str, old: str, new: str, json: bool, **given: Any) -> None:
        source = find_corpus(corpus)
        diff = Diff(find_release(source, old), find_release(source, new))
        self.emit((line + b"\n" for line in (_as_json(diff) if json else map(str.encode, _in_words(diff)))), None)


def _as_json(diff: Diff) -> Iterator[bytes]:
    yield from map(orjson.dumps, diff.sentences())
    yield orjson.dumps({"summary": diff.summary()})


def _in_words(diff: Diff) -> Iterator[str]:
    """Added and removed sentences are only counted."""
    for sentence in diff.sentences():
        if sentence["changes"]:
            yield f"{sentence['id']}: {' '.join(sentence['tokens'])}"
            yield from (f"  {each['layer']}: {describe(each, sentence['tokens'])}" for each in sentence["changes"])
    yield from summary_lines(diff.summary())
