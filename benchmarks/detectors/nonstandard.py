"""Non-standard words: lexnorm2015 (Baldwin et al. 2015) and Li and Liu's Test set 1 (LexNorm 1.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from time import process_time

from annotator.formats.files import input_files
from annotator.formats.tweets import read_tweets
from annotator.layers.nonstandard.normalisers import NORMALISERS
from annotator.layers.settings import Settings
from annotator.text.sentence import NONSTANDARD
from benchmarks.detectors.table import Row
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.catalogue import DEFAULT, DETECTORS, detector_class
from ml.detectors.evaluation import Result, cross_validate, score, score_on
from ml.detectors.nonstandard.common import candidates
from ml.detectors.nonstandard.paper_features import paper_features
from ml.detectors.nonstandard.spelling import spelling
from ml.detectors.scoring import Counts, count

DEVELOPMENT = 1180  # features and settings were chosen on this many tweets from the start of lexnorm2015
TARGET = 0.95
FEW = (10, 20, 100)


def rows(data: Path, names: list[str] | None) -> Iterator[Row]:
    names = names or list(DETECTORS[NONSTANDARD])
    tweets = read(data / "lexnorm" / "lexnorm2015-train.norm")
    for name in names:
        result = replace(cross_validate(detector_class(NONSTANDARD, name), tweets, Context()), seconds=0)
        note = f"{_effort(tweets, result.predictions)}; {speed(name, tweets, data)}"
        yield Row("NSW, lexnorm2015, 5 folds", name, result, note)
        if name == DEFAULT:
            rest, predictions = tweets[DEVELOPMENT:], result.predictions[DEVELOPMENT:]
            yield Row(
                "The same, outside the development set", name, score(rest, predictions), _effort(rest, predictions)
            )

    if DEFAULT in names:
        for size in (*FEW, len(tweets) - DEVELOPMENT):
            result = _held_out(DEFAULT, tweets[DEVELOPMENT:][:size], tweets[:DEVELOPMENT], Settings())
            yield Row(f"NSW, development set, trained on {size:,} tweets", DEFAULT, result)

    training, test = list(map(_as_test_set_1, tweets)), read(data / "lexnorm" / "lexnorm-1.2.norm")
    dense = [example for example in training if example.spans]  # nearer to Test set 1's share of marked words
    for task, examples in (("NSW, Test set 1", training), ("The same, trained only on tweets with an NSW", dense)):
        for name in names:
            yield Row(task, name, _held_out(name, examples, test, Settings(slang_is_nonstandard=False)))


def read(path: Path) -> list[Example]:
    return [Example(tweet, tweet.labels[NONSTANDARD]) for file in input_files([path]) for tweet in read_tweets(file)]


def _as_test_set_1(example: Example) -> Example:
    """Test set 1 is in lower case, and marks only words that one other word replaces."""
    sentence = replace(example.sentence, tokens=[token.lower() for token in example.sentence.tokens])
    return Example(sentence, [span for span in example.spans if span.normal and " " not in span.normal])


def _held_out(name: str, training: list[Example], test: list[Example], settings: Settings) -> Result:
    detector = detector_class(NONSTANDARD, name).train(training, Context(settings))
    return replace(score_on(detector, test), seconds=0)


def speed(name: str, training: list[Example], data: Path) -> str:
    """Times each step with empty caches of words, and predicts a corpus that training has not seen."""
    unseen = [tweet for file in input_files([data / "ritter" / "ner.txt"]) for tweet in read_tweets(file)]
    _forget_words()
    start = process_time()
    detector = detector_class(NONSTANDARD, name).train(training, Context())
    _forget_words()
    trained = process_time()
    detector.predict(unseen)
    return f"trains in {trained - start:.1f} s; {len(unseen) / (process_time() - trained):,.0f} unseen tweets a second"


def _forget_words() -> None:
    for cached in (spelling, candidates, paper_features, *NORMALISERS.values()):
        cached.cache_clear()  # type: ignore[attr-defined]


def _effort(examples: Sequence[Example], predictions: Sequence[Prediction]) -> str:
    """Corrects the riskiest tweets first, until the corpus reaches the target."""
    pairs = sorted(zip(examples, predictions, strict=True), key=lambda pair: -pair[1].risk)
    counts = [count(*pair) for pair in pairs]
    corpus, reviewed = sum(counts, Counts()), 0
    errors, risk = corpus.predicted + corpus.gold - 2 * corpus.true, sum(each.risk for each in predictions)
    while corpus.f < TARGET and reviewed < len(counts):
        tweet = counts[reviewed]
        corpus += Counts(tweet.gold - tweet.true, tweet.gold - tweet.predicted)
        reviewed += 1
    return f"F {TARGET} after reviewing {reviewed / len(counts):.1%}; {risk:,.0f} errors expected, {errors:,} made"
