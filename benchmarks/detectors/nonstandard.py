"""Non-standard words: lexnorm2015 (Baldwin et al. 2015) and Li and Liu's Test set 1 (LexNorm 1.2)."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from annotator.layers.settings import Settings
from annotator.text.sentence import ENTITIES, NONSTANDARD
from benchmarks.detectors.notes import effort, speed
from benchmarks.detectors.table import Row
from benchmarks.detectors.tweets import read
from ml.detectors.base import Context, Example
from ml.detectors.catalogue import DEFAULT, detector_class
from ml.detectors.evaluation import Result, cross_validate, score, score_on

DEVELOPMENT = 1180  # features and settings were chosen on this many tweets from the start of lexnorm2015
FEW = (10, 20, 100)


def rows(data: Path, names: list[str]) -> Iterator[Row]:
    tweets = read(data / "lexnorm" / "lexnorm2015-train.norm", NONSTANDARD)
    unseen = [example.sentence for example in read(data / "ritter" / "ner.txt", ENTITIES)]
    for name in names:
        kind = detector_class(NONSTANDARD, name)
        result = replace(cross_validate(kind, tweets, Context()), seconds=0)
        note = f"{effort(tweets, result.predictions)}; {speed(kind, tweets, Context(), unseen)}"
        yield Row("NSW, lexnorm2015, 5 folds", name, result, note)
        if name == DEFAULT:
            rest, predictions = tweets[DEVELOPMENT:], result.predictions[DEVELOPMENT:]
            yield Row(
                "The same, outside the development set", name, score(rest, predictions), effort(rest, predictions)
            )

    if DEFAULT in names:
        for size in (*FEW, len(tweets) - DEVELOPMENT):
            result = _held_out(DEFAULT, tweets[DEVELOPMENT:][:size], tweets[:DEVELOPMENT], Settings())
            yield Row(f"NSW, development set, trained on {size:,} tweets", DEFAULT, result)

    training, test = list(map(_as_test_set_1, tweets)), read(data / "lexnorm" / "lexnorm-1.2.norm", NONSTANDARD)
    dense = [example for example in training if example.spans]  # nearer to Test set 1's share of marked words
    for task, examples in (("NSW, Test set 1", training), ("The same, trained only on tweets with an NSW", dense)):
        for name in names:
            yield Row(task, name, _held_out(name, examples, test, Settings(slang_is_nonstandard=False)))


def _as_test_set_1(example: Example) -> Example:
    """Test set 1 is in lower case, and marks only words that one other word replaces."""
    sentence = replace(example.sentence, tokens=[token.lower() for token in example.sentence.tokens])
    return Example(sentence, [span for span in example.spans if span.normal and " " not in span.normal])


def _held_out(name: str, training: list[Example], test: list[Example], settings: Settings) -> Result:
    detector = detector_class(NONSTANDARD, name).train(training, Context(settings))
    return replace(score_on(detector, test), seconds=0)
