"""Files of any size in each format, made by repeating the public corpora."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

from annotator.formats.files import input_files
from annotator.formats.tweets import read_tweets
from tests.support.readers import workbook

LEXICON = "wiktionary/phrasal-verbs.txt"
DUMP = "wiktionary/pages-articles-sample.xml.bz2"
TREEBANKS = {
    "conllu": ["gum/ud/*.conllu", "ud-ewt/*.conllu"],
    "brackets": ["gum/brackets/*.ptb"],
    "conllx": ["gum-5.1/stanford/*"],
    "cupt": ["streusle/train.cupt"],
    "conllulex": ["streusle/*.conllulex"],
}
LABELLED_TWEETS = {"bio": "ritter/ner.txt", "norm": "lexnorm/lexnorm2015-train.norm"}
RAW_TWEETS = ("txt", "csv", "xlsx", "jsonl")


class Inputs:
    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder = data, folder

    def treebank(self, name: str, size: int) -> Path:
        trees = enumerate(islice(cycle(self._blocks(*TREEBANKS[name])), size))
        return self._write(f"{size}.{name}", (t.replace("sent_id = ", f"sent_id = {n}-") + "\n\n" for n, t in trees))

    def tweets(self, name: str, size: int) -> Path:
        """Each tweet starts with a mention of its own, so that none is another's twin and no cache flatters us."""
        if name in LABELLED_TWEETS:
            blocks = enumerate(islice(cycle(self._blocks(LABELLED_TWEETS[name])), size))
            mention = "@user_{0}\tO" if name == "bio" else "@user_{0}\t@user_{0}"
            return self._write(f"{size}.{name}", (f"{mention.format(n)}\n{block}\n\n" for n, block in blocks))
        rows, path = self._raw_tweets(size), self.folder / f"{size}.{name}"
        if name == "xlsx":
            path.write_bytes(workbook([["id", "text"], *map(list, rows)]))
        elif name == "csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("id", "text"), *rows])
        elif name == "jsonl":
            self._write(path.name, (json.dumps({"id": id, "text": text}) + "\n" for id, text in rows))
        else:
            self._write(path.name, (text + "\n" for _, text in rows))
        return path

    def _raw_tweets(self, size: int) -> Iterator[tuple[str, str]]:
        files = input_files(self.data / name for name in LABELLED_TWEETS.values())
        texts = [tweet.text for file in files for tweet in read_tweets(file)]
        for n, text in enumerate(islice(cycle(texts), size)):
            yield str(15 * 10**17 + n), f"@user_{n} {text} 😂 https://t.co/a{n}"

    def _blocks(self, *patterns: str) -> list[str]:
        texts = (path.read_text("utf-8") for pattern in patterns for path in sorted(self.data.glob(pattern)))
        return [block for text in texts for block in re.split(r"\n\s*\n", text.strip())]

    def _write(self, name: str, pieces: Iterable[str]) -> Path:
        with (path := self.folder / name).open("w", encoding="utf-8") as file:
            file.writelines(pieces)
        return path
