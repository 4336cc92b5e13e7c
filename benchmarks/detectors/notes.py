"""What the benchmark says of a result besides its score."""

from collections.abc import Sequence
from time import process_time

from annotator.layers.nonstandard.normalisers import NORMALISERS
from annotator.text.sentence import Sentence
from ml.detectors import pos
from ml.detectors.base import Context, Detector, Example, Prediction
from ml.detectors.entities.clues import describe
from ml.detectors.evaluation import Result
from ml.detectors.nonstandard.common import candidates
from ml.detectors.nonstandard.paper_features import paper_features
from ml.detectors.nonstandard.spelling import spelling
from ml.detectors.scoring import Counts, count, gain_interval

TARGET = 0.95


def gain(result: Result, base: Result, base_name: str) -> str:
    low, high = gain_interval(result.by_group, base.by_group)
    return f"{100 * (result.counts.f - base.counts.f):+.1f} ({100 * low:+.1f} to {100 * high:+.1f}) over {base_name}"


def effort(examples: Sequence[Example], predictions: Sequence[Prediction], typed: bool = False) -> str:
    """Corrects the riskiest tweets first, until the corpus reaches the target."""
    pairs = sorted(zip(examples, predictions, strict=True), key=lambda pair: -pair[1].risk)
    counts = [count(*pair, typed) for pair in pairs]
    corpus, reviewed = sum(counts, Counts()), 0
    errors, risk = corpus.predicted + corpus.gold - 2 * corpus.true, sum(each.risk for each in predictions)
    while corpus.f < TARGET and reviewed < len(counts):
        tweet = counts[reviewed]
        corpus += Counts(tweet.gold - tweet.true, tweet.gold - tweet.predicted)
        reviewed += 1
    return f"F {TARGET} after reviewing {reviewed / len(counts):.1%}; {risk:,.0f} errors expected, {errors:,} made"


def speed(kind: type[Detector], training: Sequence[Example], context: Context, unseen: Sequence[Sentence]) -> str:
    """The CPU time of each step, with empty caches of words."""
    _forget_words()
    start = process_time()
    detector = kind.train(training, context)
    _forget_words()
    trained = process_time()
    detector.predict(unseen)
    rate = len(unseen) / (process_time() - trained)
    return f"trains on {len(training):,} sentences in {trained - start:.1f} s; {rate:,.0f} unseen sentences a second"


def _forget_words() -> None:
    for cached in (spelling, candidates, paper_features, describe, pos.entry, *NORMALISERS.values()):
        cached.cache_clear()  # type: ignore[attr-defined]
