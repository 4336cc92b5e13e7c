"""Text for a detector: files in any import format, or a string. Needs no database."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import GoldsiftError
from annotator.formats.files import input_files
from annotator.formats.treebanks import TREEBANK_FORMATS, read_treebank, treebank_format
from annotator.formats.tweets import TWEET_FORMATS, read_tweets
from annotator.text.sentence import Sentence

INPUT_FORMATS = (*TREEBANK_FORMATS, *TWEET_FORMATS)


@dataclass(frozen=True)
class Inputs:
    paths: list[str]
    format: str | None = None  # by default, told from each file's content
    encoding: str = "utf-8"
    text_column: str | None = None

    def __post_init__(self) -> None:
        if self.format and self.format not in INPUT_FORMATS:
            raise GoldsiftError(f"Unknown input format {self.format!r}. Use one of: {', '.join(INPUT_FORMATS)}.")

    def read(self) -> Iterator[Sentence]:
        for file in input_files(map(Path, self.paths), self.encoding):
            name = self.format or (None if self.text_column else treebank_format(file))
            if name in TREEBANK_FORMATS:
                yield from read_treebank(file, name)
            else:
                yield from read_tweets(file, name, self.text_column)
