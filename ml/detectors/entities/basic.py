"""Li and Liu's basic CRF over B, I and O."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from annotator.text.sentence import Sentence
from ml.detectors import pos
from ml.detectors.base import Context, Example
from ml.detectors.crf import Crf
from ml.detectors.entities.clues import case_of, describe
from ml.detectors.entities.common import EntityDetector, Found
from ml.detectors.entities.lattice import FAINTEST, Lattice, encode, place_of

BIO = "BIO"
AS_BIO = [BIO.index(label) for label in "OBIIB"]  # for each of the lattice's labels
IMPOSSIBLE = -1e4
PENALTY = 0.01
RARELY_CAPITALISED = -2.5  # log odds
# The offsets of the first and last token: the unigram at 0, bigrams starting at -2..1, trigrams centred on -2..1.
NGRAMS = [(0, 0), *((start, start + 1) for start in range(-2, 2)), *((mid - 1, mid + 1) for mid in range(-2, 2))]
EDGE = ["<>"] * 3

Features = list[list[str]]


def ngrams(name: str, values: Sequence[str], offsets: Sequence[tuple[int, int]] = NGRAMS) -> Features:
    padded = [*EDGE, *values, *EDGE]
    return [
        [ngram(name, first, padded[index + first : index + last + 1]) for first, last in offsets]
        for index in range(len(EDGE), len(EDGE) + len(values))
    ]


def ngram(name: str, first: int, values: Sequence[str]) -> str:
    return f"{name}{len(values)}@{first}={'|'.join(values)}"


def merged(*groups: Features) -> Features:
    return [[feature for group in token for feature in group] for token in zip(*groups, strict=True)]


def tweet_tags(tokens: Sequence[str]) -> list[str]:
    """Penn tags, with Ritter's for what only tweets have. Capitals mislead here, so names go by their usual case."""
    tags = pos.tag(tokens)
    for index, token in enumerate(tokens):
        word, tag = describe(token), tags[index]
        if word.case in "@#" or token == "RT":
            tags[index] = {"@": "USR", "#": "HT"}.get(word.case, "RT")
        elif word.odds > 0 and tag.startswith(("NN", "JJ", "VB")):
            tags[index] = "NNP"
        elif word.odds < RARELY_CAPITALISED and tag == "NNP":
            tags[index] = pos.lexicon().get(word.lower, tag)
    return tags


def basic_features(tokens: Sequence[str], tags: Sequence[str]) -> Features:
    words, cases = [token.lower() for token in tokens], [case_of(token) for token in tokens]
    return merged(ngrams("W", words), ngrams("P", tags), ngrams("C", cases, [(-1, 1)]))


def viterbi(first: np.ndarray, steps: Iterable[np.ndarray]) -> list[int]:
    """The best path, given the first token's score by state, and each later one's by previous state and state."""
    best, pointers = first, []
    for step in steps:
        totals = best[:, None] + step
        pointers.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    path = [int(best.argmax())]
    for pointer in reversed(pointers):
        path.append(int(pointer[path[-1]]))
    return path[::-1]


class BasicCrf(EntityDetector):
    name = "basic"
    opening = np.array([0, IMPOSSIBLE, 0])  # no tweet starts with I

    def _fit(self, tweets: Sequence[Example], context: Context) -> None:
        self._fit_crf(tweets, (basic_features(t.sentence.tokens, tweet_tags(t.sentence.tokens)) for t in tweets))

    def _fit_crf(self, tweets: Sequence[Example], features: Iterable[Features]) -> None:
        labels = ([BIO[AS_BIO[i]] for i in encode(map(place_of, t.spans), len(t.sentence.tokens))] for t in tweets)
        self._use(Crf.train(zip(features, labels, strict=True), c2=PENALTY, iterations=60))

    def _use(self, crf: Crf) -> None:
        self.crf, self._columns = crf, [BIO.index(label) for label in crf.labels]
        self.transitions = np.full((3, 3), IMPOSSIBLE)  # which also bars a label that training never showed
        self.transitions[np.ix_(self._columns, self._columns)] = crf.transitions
        self.transitions[BIO.index("O"), BIO.index("I")] = IMPOSSIBLE

    def state_scores(self, features: Features) -> np.ndarray:
        """A row a token, and a column for each of BIO."""
        scores = np.zeros((len(features), 3))
        scores[:, self._columns] = self.crf.state_scores(features)
        return scores

    def _scores(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        return [
            self.state_scores(basic_features(sentence.tokens, tweet_tags(sentence.tokens))) for sentence in sentences
        ]

    def _find(self, sentences: Sequence[Sentence]) -> list[Found]:
        by_tweet = self._scores(sentences)
        transitions = self.transitions[np.ix_(AS_BIO, AS_BIO)]
        lattice = Lattice(np.concatenate(by_tweet)[:, AS_BIO], list(map(len, by_tweet)), transitions)
        findings = []
        for scores, candidates in zip(by_tweet, lattice.candidates(), strict=True):
            path = "".join(BIO[i] for i in viterbi(self.opening + scores[0], self.transitions + scores[1:, None]))
            chosen = [match.span() for match in re.finditer("BI*", path)]
            findings.append(Found(dict.fromkeys(chosen, FAINTEST) | candidates, chosen))
        return findings

    def _save(self, folder: Path) -> None:
        self.crf.save(folder / "entities.crfsuite")

    def _load(self, folder: Path) -> None:
        self._use(Crf.load(folder / "entities.crfsuite"))
