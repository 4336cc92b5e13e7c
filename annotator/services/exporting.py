"""A corpus, or any other stream of records, in each export format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from annotator.errors import GoldsiftError
from annotator.formats.records import Record, json_lines, write_instances, write_jsonl
from annotator.formats.spreadsheet import csv_lines
from annotator.formats.writers import WRITERS
from annotator.formats.writing import Omissions, WriteOptions
from annotator.models import Corpus
from annotator.reports.lexicon import lexicon_rows
from annotator.reports.raw_labels import raw_labels
from annotator.reports.records import read_records
from annotator.services.sentences import refuse_while_deleting
from annotator.wording import counted

_CSV = (".csv", "text/csv; charset=utf-8")
_JSONL = (".jsonl", "application/x-ndjson; charset=utf-8")
FILE_TYPES = {
    "jsonl": _JSONL,
    "instances": _CSV,
    "lexicon": _CSV,
    "labels": _JSONL,
    **{name: (writer.suffix, writer.content_type) for name, writer in WRITERS.items()},
}
"""Format -> suffix and content type."""


def in_chunks(text: Iterator[str]) -> Iterator[bytes]:
    while pieces := list(islice(text, 200)):
        yield "".join(pieces).encode()


@dataclass
class Export:
    """`omissions` is complete once `chunks` has been read to its end."""

    format: str
    text: Iterator[str] = field(default_factory=lambda: iter(()))
    omissions: Omissions = field(default_factory=Omissions)

    def __post_init__(self) -> None:
        if self.format not in FILE_TYPES:
            raise GoldsiftError(f"Unknown format {self.format!r}. Use one of: {', '.join(FILE_TYPES)}.")

    @property
    def may_omit(self) -> bool:
        return self.format in WRITERS

    def chunks(self) -> Iterator[bytes]:
        return in_chunks(self.text)

    def omitted(self) -> str:
        """In words; empty if nothing was left out."""
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in self.omissions.reasons.most_common())
        return reasons and f"Left out {counted(self.omissions.total, 'sentence')}: {reasons}."


def export_records(records: Iterable[Record], format_name: str, options: WriteOptions) -> Export:
    export = Export(format_name)
    if format_name == "jsonl":
        export.text = write_jsonl(records, options.settings if options.word_classes else None)
    elif format_name == "instances":
        export.text = write_instances(records, options.settings)
    elif writer := WRITERS.get(format_name):
        labelled = (record.labelled() for record in records if writer.layer in record.findings)
        export.text = writer.write(labelled, options, export.omissions)
    else:
        raise GoldsiftError(f"The {format_name} format holds no sentences. Use jsonl instead.")
    return export


def export_corpus(
    corpus: Corpus,
    format_name: str,
    *,
    edition: str = WriteOptions.edition,
    word_classes: bool = False,
    with_model: bool = True,
    annotator: str | None = None,
) -> Export:
    if format_name == "labels":
        return Export(format_name, json_lines(raw_labels(corpus, annotator)))
    if annotator:
        raise GoldsiftError(f"Only the labels format can be narrowed to one annotator, not {format_name}.")
    if format_name == "lexicon":
        rows = (
            (
                row.verb.phrase,
                row.separable,
                row.inferred,
                row.retired,
                row.verb.instances,
                row.verb.joined,
                row.verb.split,
            )
            for row in lexicon_rows(corpus)
        )
        header = ["phrase", "separable", "inferred", "retired", "instances", "joined", "split"]
        return Export(format_name, csv_lines(header, rows))
    refuse_while_deleting(corpus)  # before a response has begun
    in_full = format_name in WRITERS
    records = read_records(corpus, with_model=with_model, syntax=in_full, original=in_full)
    return export_records(records, format_name, WriteOptions(corpus.settings, edition, word_classes))
