"""Labelling new text with a corpus's live detectors."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from annotator.errors import GoldsiftError
from annotator.formats.records import Record, record_as_json
from annotator.formats.tweets import tweet
from annotator.formats.writers import WRITERS
from annotator.formats.writing import WriteOptions
from annotator.jobs.runner import Run
from annotator.layers.base import MODEL, Finding
from annotator.layers.catalogue import LAYERS
from annotator.layers.phrasal_verbs.layer import tag_in_scheme
from annotator.layers.phrasal_verbs.matching import describe
from annotator.layers.settings import Settings
from annotator.models import Corpus, Job
from annotator.services.exporting import FILE_TYPES, Export, export_records
from annotator.services.importing import drop_uploads
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Syntax
from annotator.wording import counted
from ml.detectors.base import Detector, Prediction
from ml.detectors.catalogue import load_detector
from ml.inputs import Inputs
from ml.models import Version, models_folder
from ml.training.versions import files_of, open_version, scratch_folder

BATCH = 1000
OUTPUT_FORMATS = [name for name in FILE_TYPES if name not in ("lexicon", "labels")]

# Only `try_text` uses this, and its lane runs one job at a time: a detector need not be safe across threads.
_loaded = lru_cache(6)(load_detector)


def live_versions(corpus: Corpus, format_name: str = "jsonl") -> list[Version]:
    """Those whose findings the format can hold."""
    live = {version.layer: version for version in Version.objects.filter(corpus=corpus, live=True).defer("errors")}
    if not live:
        raise GoldsiftError(
            f"The corpus {corpus.name} has no trained detector. Train one with `goldsift train {corpus.name}`."
        )
    if format_name == "jsonl":
        return [live[layer] for layer in LAYERS if layer in live]
    layer = WRITERS[format_name].layer if format_name in WRITERS else PHRASAL_VERBS
    if layer not in live:
        raise GoldsiftError(
            f"The {format_name} format holds {layer}, and {corpus.name} has no detector for that layer. "
            f"Use jsonl, or train one with `goldsift train {corpus.name} --layer {layer}`."
        )
    return [live[layer]]


def label(detectors: Mapping[str, Detector], sentences: Iterable[Sentence], settings: Settings) -> Iterator[Record]:
    """Streamed. The sentences' own labels are dropped."""
    stream, position = iter(sentences), 0
    while batch := list(islice(stream, BATCH)):
        for sentence in batch:
            sentence.labels = {}
        predictions = {layer: detector.predict(batch) for layer, detector in detectors.items()}
        for index, sentence in enumerate(batch):
            findings = {layer: _findings(layer, sentence, each[index], settings) for layer, each in predictions.items()}
            yield Record(position + index, sentence, findings)
        position += len(batch)


def _findings(layer: str, sentence: Sentence, prediction: Prediction, settings: Settings) -> list[Finding]:
    findings = [
        Finding(span.tokens, True, MODEL, span.tag, span.normal, span.probability, phrase=span.phrase)
        for span in sorted(prediction.spans, key=lambda span: span.tokens)
    ]
    if layer != PHRASAL_VERBS:
        return findings
    rules = [describe(sentence, finding.tokens).rule for finding in findings]
    return [
        finding._replace(rule=rule, matched=True, tag=tag_in_scheme(finding.tag, MODEL, rule, settings))
        for finding, rule in zip(findings, rules, strict=True)
    ]


def detect(corpus: Corpus, sentences: Iterable[Sentence], format_name: str) -> Export:
    detectors = {version.layer: open_version(version) for version in live_versions(corpus, format_name)}
    records = label(detectors, sentences, corpus.settings)
    if format_name in WRITERS and WRITERS[format_name].layer == PHRASAL_VERBS:
        records = map(_with_columns, records)
    return export_records(records, format_name, WriteOptions(corpus.settings))


def _with_columns(record: Record) -> Record:
    """Treebank formats pass over raw text. Give it their columns, left blank, and put it on one line."""
    sentence = record.sentence
    if not sentence.syntax:
        blank = [""] * len(sentence.tokens)
        sentence.syntax = Syntax("tags", blank, blank, blank, [-1] * len(blank), blank)
        sentence.text, sentence.original = re.sub(r"\s", " ", sentence.text), ""
    return record


@contextmanager
def using_uploads(run: Run, paths: list[str]) -> Iterator[None]:
    """Uploads go once they are used or refused. A job that was cut off still needs them."""
    try:
        yield
    except GoldsiftError:
        drop_uploads(paths)
        raise
    run.clean_ups.append(lambda: drop_uploads(paths))


def detect_files(run: Run, inputs: dict[str, Any], format_name: str) -> str:
    """The output stays for a day."""
    done = 0

    def sentences() -> Iterator[Sentence]:
        nonlocal done
        for done, sentence in enumerate(Inputs(**inputs).read(), 1):
            run.progress(0.5, f"Read {counted(done, 'sentence')}")
            yield sentence

    output = scratch_folder(run.corpus) / f"detected{FILE_TYPES[format_name][0]}"
    with using_uploads(run, inputs["paths"]), output.open("wb") as file:
        export = detect(run.corpus, sentences(), format_name)
        file.writelines(export.chunks())
    run.result = {
        "sentences": done,
        "omitted": export.omissions.total,
        "download": f"/api/jobs/{run.job.id}/detections/",
        "file": str(output.relative_to(models_folder(run.corpus.id))),
    }
    return f"Labelled {counted(done, 'sentence')}. {export.omitted()}".strip()


def output_of(job: Job) -> Path | None:
    if job.task != f"{__name__}.{detect_files.__name__}" or not job.result:
        return None
    path = models_folder(job.corpus.id) / job.result["file"]
    return path if path.exists() else None


def try_text(run: Run, text: str) -> None:
    """Each line is a sentence or tweet. The result holds their jsonl records."""
    detectors = {version.layer: _loaded(files_of(version)) for version in live_versions(run.corpus)}
    lines = (tweet(line, str(number), "text") for number, line in enumerate(text.splitlines(), 1))
    records = label(detectors, (line for line in lines if line.tokens), run.corpus.settings)
    run.result = {"records": [record_as_json(record) for record in records]}
