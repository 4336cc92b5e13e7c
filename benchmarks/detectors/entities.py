"""Entities: Ritter's tweets in 4 folds, and the development sets of W-NUT 2016 and 2017. Spans must match exactly."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from annotator.layers.entities import UNTYPED
from annotator.text.sentence import ENTITIES, NONSTANDARD
from benchmarks.detectors.notes import effort, gain, speed
from benchmarks.detectors.table import Row
from benchmarks.detectors.tweets import read
from ml.detectors.base import Context, Example
from ml.detectors.catalogue import DEFAULT, detector_class
from ml.detectors.evaluation import Result, cross_validate, score, score_on

FOLDS = 4
BUILDS_ON = {"pipeline": "basic", "joint": "pipeline", DEFAULT: "joint", "encoder": DEFAULT}
FEW = (20, 100, 500)
TIMED = 3000  # training tweets


def rows(data: Path, names: list[str]) -> Iterator[Row]:
    ritter, wnut16, wnut17 = (
        _entities(data / path) for path in ("ritter/ner.txt", "wnut16/dev.conll", "wnut17/dev.conll")
    )
    lexnorm, context = read(data / "lexnorm" / "lexnorm2015-train.norm", NONSTANDARD), Context()
    if {"pipeline", "joint"} & set(names):
        context.nonstandard = detector_class(NONSTANDARD, "three-way").train(lexnorm, context)

    results: dict[str, Result] = {}
    for name in names:
        kind = detector_class(ENTITIES, name)
        result = results[name] = cross_validate(kind, _untyped(ritter), context, FOLDS)
        notes = [effort(ritter, result.predictions)]
        if (base := BUILDS_ON.get(name)) in results:
            notes.append(gain(result, results[base], base))
        yield Row("Entities, untyped, Ritter, 4 folds", name, result, "; ".join(notes))

        detector = kind.train(ritter, context)
        result = score_on(detector, wnut16)
        yield Row("Entities, untyped, Ritter to W-NUT 2016", name, result)
        yield Row("The same, 10 types", name, score(wnut16, result.predictions, typed=True))
        yield Row("Entities, untyped, Ritter to W-NUT 2017", name, score_on(detector, wnut17))

    if DEFAULT in names:
        kind = detector_class(ENTITIES)
        for size in FEW:
            result = score_on(kind.train(ritter[:size], context), wnut16)
            yield Row(f"Entities, untyped, {size} of Ritter to W-NUT 2016", DEFAULT, result)
        yield Row("Entities, 6 types, W-NUT 2017, 4 folds", DEFAULT, cross_validate(kind, wnut17, context, FOLDS, True))
        note = speed(kind, [*ritter, *wnut16][:TIMED], context, [tweet.sentence for tweet in lexnorm])
        yield Row(
            "Entities, 10 types, Ritter, 4 folds", DEFAULT, cross_validate(kind, ritter, context, FOLDS, True), note
        )


def _entities(path: Path) -> list[Example]:
    """Each tweet is a document of its own."""
    return [replace(one, sentence=replace(one.sentence, document=one.sentence.id)) for one in read(path, ENTITIES)]


def _untyped(tweets: list[Example]) -> list[Example]:
    return [Example(tweet.sentence, [span._replace(tag=UNTYPED) for span in tweet.spans]) for tweet in tweets]
