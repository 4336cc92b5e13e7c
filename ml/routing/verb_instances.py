"""Phrasal-verb instances as routing sees them: a row each, in columns that every part of a corpus agrees on."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, vstack

from annotator.layers.base import Matched
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import describe
from annotator.text.sentence import Sentence, Tokens
from ml.detectors.phrasal_verbs.features import CONTEXT, PHRASE, STRUCTURE, WORD, features
from ml.detectors.phrasal_verbs.instances import Instance, best_view, read
from ml.routing.leanings import leanings

ROW = "R"
SPREADS = {ROW: 2.2, STRUCTURE: 0.15, PHRASE: 1.7, WORD: 0.5, CONTEXT: 0.4}
"""The prior standard deviation of a weight, by family. A row's is wide, so that a few answers can overturn it."""
COLUMNS = 2**20
UNKNOWN = -1


class Instances(NamedTuple):
    features: csr_array  # each scaled by its spread
    rules: np.ndarray
    gaps: np.ndarray
    leanings: np.ndarray  # log odds on top of the verdict's, before any label
    answers: np.ndarray  # 1, 0 or UNKNOWN

    @classmethod
    def of(cls, sentences: Iterable[tuple[Sentence, Mapping[Tokens, Matched]]]) -> "Instances":
        columns, spreads, ends, rules, gaps, odds = array("i"), array("d"), [0], [], [], []
        no_lexicon = Lexicon([])
        for sentence, matched in sentences:
            text = read(sentence, best_view(sentence), no_lexicon)
            found = [
                Instance(text, describe(sentence, tokens)._replace(phrase=match.phrase, rule=match.rule))
                for tokens, match in matched.items()
            ]
            listed = {match.phrase for match in matched.values()}
            for instance in found:
                names = [f"{ROW} {instance.match.rule}", *features(instance, found, listed)]
                cues = leanings(instance, found)
                names += [f"{WORD} cue {cue}" for cue in cues]
                columns.extend([crc32(name.encode()) % COLUMNS for name in names])
                spreads.extend([SPREADS[name[0]] for name in names])
                ends.append(len(columns))
                rules.append(instance.match.rule)
                gaps.append(len(instance.gap))
                odds.append(sum(cues.values()))
        matrix = csr_array((np.array(spreads), np.array(columns), np.array(ends, np.int32)), (len(rules), COLUMNS))
        return cls(
            matrix, np.array(rules, int), np.array(gaps, int), np.array(odds, float), np.full(len(rules), UNKNOWN)
        )

    @classmethod
    def join(cls, parts: Sequence["Instances"]) -> "Instances":
        matrices, *others = zip(*parts, strict=True)
        return cls(vstack(matrices, "csr"), *map(np.concatenate, others))

    def labelled(self) -> "Instances":
        rows = np.flatnonzero(self.answers != UNKNOWN)
        return Instances._make(field[rows] for field in self)

    def save(self, path: Path) -> None:
        np.savez(path, self.features.data, self.features.indices, self.features.indptr, *self[1:])

    @classmethod
    def load(cls, path: Path) -> "Instances":
        with np.load(path) as saved:
            data, indices, ends, *others = saved.values()
        return cls(csr_array((data, indices, ends), (len(ends) - 1, COLUMNS)), *others)
