"""Li and Liu's pipeline: the basic CRF, with the dictionary's word and predicted non-standard words as features."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from annotator.errors import GoldsiftError
from annotator.layers.nonstandard.dictionary import in_dictionary, word_classes
from annotator.layers.settings import Settings
from annotator.text.sentence import NONSTANDARD, Sentence
from ml.detectors.base import Context, Example, Prediction
from ml.detectors.catalogue import load_detector, save_detector
from ml.detectors.entities.basic import NGRAMS, BasicCrf, Features, basic_features, merged, ngram, ngrams, tweet_tags
from ml.detectors.evaluation import cross_validate
from ml.detectors.nonstandard.common import WordDetector
from ml.detectors.nonstandard.dictionary import DictionaryWords

FOLDS = 4
NEAR = [(0, 0), (-1, 0), (0, 1)]  # the n-grams of L that a first-order decoder can vary
FAR = [offsets for offsets in NGRAMS if offsets not in NEAR]


class Columns:
    """A tweet's words W, tags P, dictionary labels D and predicted classes L."""

    def __init__(self, tokens: Sequence[str], predicted: Prediction, detector: WordDetector) -> None:
        self.tokens, self.words, self.tags = tokens, [token.lower() for token in tokens], tweet_tags(tokens)
        self.listed = ["IV" if in_dictionary(token, detector.conventions.own) else "OOV" for token in tokens]
        self.classes = word_classes(tokens, predicted.spans, Settings(words=detector.conventions.words))

    def features(self) -> Features:
        return merged(self.settled(), self.of_class(self.classes), ngrams("L", self.classes, NEAR[1:]))

    def settled(self) -> Features:
        """The features that joint decoding leaves as they are."""
        pairs = [[f"WD={w}|{d}", f"PD={p}|{d}"] for w, p, d in zip(self.words, self.tags, self.listed, strict=True)]
        basic = basic_features(self.tokens, self.tags)
        return merged(basic, ngrams("D", self.listed), ngrams("L", self.classes, FAR), pairs)

    def of_class(self, classes: Sequence[str]) -> Features:
        """The features of each token's own class, were it as given."""
        return [
            [
                ngram("L", 0, [c]),
                f"WL={w}|{c}",
                f"WDL={w}|{d}|{c}",
                f"PL={p}|{c}",
                f"PDL={p}|{d}|{c}",
                f"WPDL={w}|{p}|{d}|{c}",
            ]
            for w, p, d, c in zip(self.words, self.tags, self.listed, classes, strict=True)
        ]


class PipelineCrf(BasicCrf):
    name = "pipeline"

    def _fit(self, tweets: Sequence[Example], context: Context) -> None:
        self.nonstandard, predictions = unseen_predictions([tweet.sentence for tweet in tweets], context)
        pairs = zip(tweets, predictions, strict=True)
        self._fit_crf(tweets, (Columns(t.sentence.tokens, p, self.nonstandard).features() for t, p in pairs))

    def columns(self, sentences: Sequence[Sentence]) -> list[Columns]:
        pairs = zip(sentences, self.nonstandard.predict(sentences), strict=True)
        return [Columns(sentence.tokens, prediction, self.nonstandard) for sentence, prediction in pairs]

    def _scores(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return [self.state_scores(columns.features()) for columns in self.columns(sentences)]

    def _save(self, folder: Path) -> None:
        super()._save(folder)
        save_detector(self.nonstandard, folder / NONSTANDARD)

    def _load(self, folder: Path) -> None:
        super()._load(folder)
        self.nonstandard = cast(WordDetector, load_detector(folder / NONSTANDARD))


def unseen_predictions(sentences: Sequence[Sentence], context: Context) -> tuple[WordDetector, list[Prediction]]:
    """A detector of non-standard words for new tweets, and predictions for these by detectors that never saw them.

    The corpus's own detector has learnt from the tweets that have non-standard word labels. So it is trained again
    on those here, in folds, and once on them all. Where they are too few for that, the dictionary stands in.
    """
    detector = context.nonstandard
    seen = {i: Example(s, s.labels[NONSTANDARD]) for i, s in enumerate(sentences) if NONSTANDARD in s.labels}
    held_out: dict[int, Prediction] = {}
    if detector and seen and not context.settings.nsw_from:
        examples, plain = list(seen.values()), replace(context, nonstandard=None)
        try:
            held_out = dict(zip(seen, cross_validate(type(detector), examples, plain, FOLDS).predictions, strict=True))
            detector = type(detector).train(examples, plain)
        except GoldsiftError:
            detector, held_out = None, {}
    detector = detector or DictionaryWords.train([], context)
    predictions = [held_out.get(index, prediction) for index, prediction in enumerate(detector.predict(sentences))]
    return cast(WordDetector, detector), predictions
