"""Laying a stand-off release on one's own copy of the text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import orjson

from annotator.errors import GoldsiftError, InputError
from annotator.formats.files import InputFile, input_files
from annotator.formats.records import Record
from annotator.formats.treebanks import treebank_format
from annotator.layers.base import TREEBANK, TWEETS
from annotator.layers.options import OPTIONS
from annotator.layers.settings import Settings
from annotator.releases import standoff
from annotator.releases.card import DATA
from annotator.releases.scratch import Entry, Pairing, paired
from annotator.services.importing import ImportOptions
from annotator.text.sentence import Sentence, Syntax
from annotator.wording import counted

EXAMPLES = 10


@contextmanager
def _as_written(file: InputFile, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError):
        raise InputError(file.name, "this is not as Goldsift wrote it; fetch the release again", line) from None


@dataclass
class Fit:
    """How a copy differs from the text that was released."""

    matched: int = 0
    missing: int = 0
    reworded: int = 0
    spare: int = 0
    examples: list[str] = field(default_factory=list)

    def faults(self) -> str:
        """In words; empty if the copy has all that is needed."""
        if not (count := self.missing + self.reworded):
            return ""
        summary = (
            f"Your copy does not match {count:,} of the release's {counted(count + self.matched, 'sentence')}: "
            f"{self.missing:,} missing, and {self.reworded:,} with the same id but other tokens."
        )
        more = [f"and {count - EXAMPLES:,} more"] * (count > EXAMPLES)
        return "\n  ".join([summary, *self.examples, *more])


class StandOff:
    """The stand-off zip, or the folder that it unpacks to."""

    def __init__(self, path: Path, split: str | None = None) -> None:
        files = {PurePosixPath(file.name).name: file for file in input_files([path])}
        if not files.keys() >= {DATA, standoff.FILE}:
            raise InputError(path.name, f"this is no stand-off release, which holds {DATA} and {standoff.FILE}")
        self._file, self._split = files[standoff.FILE], split
        with _as_written(files[DATA]):
            card = orjson.loads("".join(files[DATA].chunks()))
            if card["standoff_version"] > standoff.VERSION:
                raise GoldsiftError(f"Goldsift {card['goldsift']} made this release. Upgrade to apply it.")
            self.settings = Settings(scheme=OPTIONS["scheme"].read(card["settings"]["scheme"]))
            self._size = card["sentences"]
            self._names = [source["name"] for source in card["sources"]]
            self._kinds = [source["kind"] for source in card["sources"]]

    @contextmanager
    def laid_on(self, paths: list[Path], **options: Any) -> Iterator[tuple[Fit, Iterator[Record]]]:
        """The records come in the release's order. `options` say how to read the copy, as for an import."""
        files = input_files(paths, options["encoding"])
        copy = (entry for file in files for entry in self._copy(file, options))
        with paired(self._released(), copy) as pairing:
            yield self._fit(pairing), self._records(pairing)

    def _kind(self, file: InputFile) -> str:
        if len(set(self._kinds)) == 1:
            return self._kinds[0]
        return TREEBANK if treebank_format(file) else TWEETS

    def _copy(self, file: InputFile, options: dict[str, Any]) -> Iterator[Entry]:
        kind = self._kind(file)
        for sentence in ImportOptions(kind, ignore_labels=True, **options).read(file):
            content = orjson.dumps([file.name, sentence])
            yield Entry(standoff.id_hash(sentence), standoff.tokens_hash(sentence, kind), content)

    def _released(self) -> Iterator[Entry]:
        number = 0
        for number, text in enumerate(self._file.lines(), 1):
            with _as_written(self._file, number):
                line = orjson.loads(text)
                yield Entry(str(line["id_hash"]), str(line["tokens_hash"]), orjson.dumps([number, line]))
        if number != self._size:
            raise InputError(self._file.name, f"it has {counted(number, 'line')}, but its card says {self._size}")

    def _pairs(self, pairing: Pairing) -> Iterator[tuple[int, dict[str, Any], bytes | None, bool]]:
        for released, own, same in pairing.pairs():
            number, line = orjson.loads(released)
            if self._split in (None, line.get("split")):
                yield number, line, own, same

    def _fit(self, pairing: Pairing) -> Fit:
        fit = Fit(spare=sum(1 for _ in pairing.spare()))
        for number, line, own, same in self._pairs(pairing):
            fit.matched += same
            fit.missing += own is None
            fit.reworded += own is not None and not same
            if not same and len(fit.examples) < EXAMPLES:
                with _as_written(self._file, number):
                    fit.examples.append(self._describe(line, own))
        return fit

    def _describe(self, line: dict[str, Any], own: bytes | None) -> str:
        tweet = f" (tweet {line['tweet_id']})" if "tweet_id" in line else ""
        where = f"{self._names[line['source']]}, sentence {line['place']}{tweet}"
        if own is None:
            return f"{where}: not in your copy"
        name, fields = orjson.loads(own)
        return f"{where}: {fields['id']} in your {name} has other tokens: {' '.join(fields['tokens'])[:80]!r}"

    def _records(self, pairing: Pairing) -> Iterator[Record]:
        for number, line, own, same in self._pairs(pairing):
            if own and same:
                fields = orjson.loads(own)[1]
                sentence = Sentence(**fields | {"syntax": fields["syntax"] and Syntax(**fields["syntax"])})
                with _as_written(self._file, number):
                    yield standoff.to_record(line, self._kinds[line["source"]], number - 1, sentence)
