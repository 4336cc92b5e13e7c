"""Detectors, their training, and adaptive routing. The two calls here need no database and no Django settings."""

from typing import NamedTuple

from ml.detectors.base import Detector
from ml.detectors.catalogue import load_detector

__all__ = ["Found", "detect", "load_detector"]


class Found(NamedTuple):
    words: str
    tag: str
    probability: float | None
    offsets: list[tuple[int, int]]  # of each word, in code points
    phrase: str  # a phrasal verb's lexicon entry
    normal: str | None  # a non-standard word's normal form


def detect(detector: Detector, text: str) -> list[Found]:
    """What the detector finds in one sentence or tweet."""
    from annotator.formats.tweets import tweet

    sentence = tweet(text, "1")
    return [
        Found(
            " ".join(sentence.tokens[index] for index in span.tokens),
            span.tag,
            span.probability,
            [sentence.offsets[index] for index in span.tokens],
            span.phrase,
            span.normal,
        )
        for span in (detector.predict([sentence])[0].spans if sentence.tokens else ())
    ]
