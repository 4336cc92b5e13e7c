"""Entity detectors on Ritter's tweets: 4 folds, exact spans, near-duplicates in one fold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from annotator.formats.files import input_files
from annotator.formats.tweets import read_tweets
from annotator.layers.entities import UNTYPED
from annotator.text.sentence import ENTITIES, NONSTANDARD
from benchmarks.detectors.table import Row
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.catalogue import DEFAULT, DETECTORS, detector_class
from ml.detectors.evaluation import Result, cross_validate
from ml.detectors.scoring import Counts, count, gain_interval

FOLDS = 4
TARGET = 0.95
BUILDS_ON = {"pipeline": "basic", "joint": "pipeline", "encoder": DEFAULT}


def rows(data: Path, names: list[str] | None) -> Iterator[Row]:
    names = names or list(DETECTORS[ENTITIES])
    typed = _read(data / "ritter" / "ner.txt", ENTITIES, "bio")
    untyped = [Example(tweet.sentence, [span._replace(tag=UNTYPED) for span in tweet.spans]) for tweet in typed]
    context = Context()
    if {"pipeline", "joint"} & set(names):
        lexnorm = _read(data / "lexnorm" / "lexnorm2015-train.norm", NONSTANDARD, "norm")
        context.nonstandard = detector_class(NONSTANDARD, "three-way").train(lexnorm, context)

    results: dict[str, Result] = {}
    for name in names:
        result = results[name] = cross_validate(detector_class(ENTITIES, name), untyped, context, FOLDS)
        notes = [_review_note(untyped, result.predictions)]
        if (base := BUILDS_ON.get(name)) in results:
            low, high = gain_interval(result.by_group, results[base].by_group)
            gain = result.counts.f - results[base].counts.f
            notes.append(f"{100 * gain:+.1f} ({100 * low:+.1f} to {100 * high:+.1f}) over {base}")
        yield Row("Entities, untyped, Ritter", name, result, "; ".join(notes))
    if DEFAULT in names:
        result = cross_validate(detector_class(ENTITIES), typed, context, FOLDS, typed=True)
        yield Row("Entities, 10 types, Ritter", DEFAULT, result, _review_note(typed, result.predictions, typed=True))


def _read(path: Path, layer: str, format: str) -> list[Example]:
    """Each tweet is a document of its own."""
    tweets = (tweet for file in input_files([path]) for tweet in read_tweets(file, format))
    return [Example(replace(tweet, document=tweet.id), tweet.labels[layer]) for tweet in tweets]


def _review_note(examples: Sequence[Example], predictions: Sequence[Prediction], typed: bool = False) -> str:
    """How many of the riskiest tweets must be put right for the corpus to reach TARGET, and how true the risks are."""
    pairs = sorted(zip(examples, predictions, strict=True), key=lambda pair: -pair[1].risk)
    counts = [count(example, prediction, typed) for example, prediction in pairs]
    total, reviewed = sum(counts, Counts()), 0
    errors = total.predicted + total.gold - 2 * total.true
    while total.f < TARGET:
        tweet = counts[reviewed]
        total += Counts(tweet.gold - tweet.true, tweet.gold - tweet.predicted, 0)
        reviewed += 1
    risk = sum(prediction.risk for prediction in predictions)
    return f"F {TARGET} after {reviewed / len(examples):.1%} reviewed; risk {risk:,.0f} for {errors:,} errors"
