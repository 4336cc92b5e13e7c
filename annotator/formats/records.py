"""Goldsift's own exports: a JSON record for each sentence, and a table of its instances."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from annotator.formats.spreadsheet import csv_lines
from annotator.layers.base import Finding
from annotator.layers.phrasal_verbs.rules import ROWS, rule_table
from annotator.layers.settings import Settings
from annotator.text.sentence import NONSTANDARD, PHRASAL_VERBS, Sentence, Span, span_as_json


class Record(NamedTuple):
    """A sentence with where each of its layers stands."""

    position: int
    sentence: Sentence
    findings: Mapping[str, Sequence[Finding]]  # by layer, in reading order
    sentence_id: int = 0

    def spans(self, layer: str) -> list[Span]:
        return [finding.span() for finding in self.findings[layer] if finding.decision]

    def is_decided(self, layer: str) -> bool:
        return all(finding.decision is not None for finding in self.findings[layer])

    def labelled(self) -> Sentence:
        """The sentence, labelled in the layers that have no open work."""
        self.sentence.labels = {layer: self.spans(layer) for layer in self.findings if self.is_decided(layer)}
        return self.sentence


def record_as_json(record: Record, classes_by: Settings | None = None) -> dict[str, Any]:
    """With `classes_by`, a tweet whose non-standard words are decided also gets its word classes."""
    sentence = record.sentence
    fields = {
        "id": sentence.id,
        "document": sentence.document,
        "meta": sentence.meta,
        "text": sentence.text,
        "tokens": sentence.tokens,
        "offsets": sentence.offsets,
        "spans": [{"layer": layer} | span_as_json(span) for layer in record.findings for span in record.spans(layer)],
        "undecided": [layer for layer in record.findings if not record.is_decided(layer)],
    }
    if classes_by and NONSTANDARD in record.findings and record.is_decided(NONSTANDARD):
        from annotator.layers.nonstandard.dictionary import word_classes

        fields["word_classes"] = word_classes(sentence.tokens, record.spans(NONSTANDARD), classes_by)
    return fields


def write_jsonl(records: Iterable[Record], classes_by: Settings | None = None) -> Iterator[str]:
    return json_lines(record_as_json(record, classes_by) for record in records)


def json_lines(values: Iterable[Any]) -> Iterator[str]:
    for value in values:
        line = orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE).decode()
        # Many readers take these three for line ends.
        yield line if line.isascii() else _escape(_escape(_escape(line, "\u2028"), "\u2029"), "\u0085")


def _escape(line: str, character: str) -> str:
    return line.replace(character, f"\\u{ord(character):04x}")


def write_instances(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    table = rule_table(settings)
    header = "sentence tokens phrase rule verdict decision origin tag direct adjacent label candidate id words"
    rows = (
        (
            record.position,
            " ".join(map(str, finding.tokens)),
            finding.phrase,
            finding.rule,
            table[finding.rule],
            {True: "positive", False: "negative", None: ""}[finding.decision],
            finding.origin,
            finding.tag if finding.decision else "",
            ROWS[finding.rule].direct,
            finding.adjacent,
            ROWS[finding.rule].label,
            finding.matched,
            record.sentence.id,
            " ".join(record.sentence.tokens[finding.tokens[0] : finding.tokens[-1] + 1]),
        )
        for record in records
        for finding in record.findings.get(PHRASAL_VERBS, ())
        if finding.rule
    )
    return csv_lines(header.split(), rows)
