"""The dynamic programmes, against brute force."""

import re
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from annotator.layers.nonstandard.dictionary import WORD_CLASSES
from ml.detectors.base import Context
from ml.detectors.entities.joint import OUTSIDE, JointCrf, JointScores
from ml.detectors.entities.lattice import FAINTEST, LABELS, Lattice
from tests.detectors.entity_tweets import sentence, tweets


@pytest.mark.parametrize("seed", range(5))
def test_span_probabilities_are_exact(seed):
    random, lengths = np.random.default_rng(seed), [4, 1, 0, 5, 2]
    scores, transitions = random.normal(size=(sum(lengths), 5)), random.normal(size=(5, 5))
    lattice = Lattice(scores, lengths, transitions)
    log_partition, moves = 0, np.zeros((5, 5))
    for rows, found in zip(np.split(scores, np.cumsum(lengths)[:-1]), lattice.candidates(), strict=True):
        weights = {
            path: np.exp(rows[range(len(rows)), list(path)].sum() + sum(transitions[move] for move in pairwise(path)))
            for path in product(range(5), repeat=len(rows))
            if re.fullmatch("(O|U|BI*L)*", "".join(LABELS[label] for label in path))
        }
        total, spans = sum(weights.values()), Counter()
        log_partition += np.log(total)
        for path, weight in weights.items():
            for match in re.finditer("U|BI*L", "".join(LABELS[label] for label in path)):
                spans[match.span()] += weight / total
            for move in pairwise(path):
                moves[move] += weight / total
        assert found == pytest.approx({place: p for place, p in spans.items() if p >= FAINTEST})
    assert lattice.log_partition == pytest.approx(log_partition)
    assert lattice.expected_transitions() == pytest.approx(moves)


@pytest.mark.parametrize(("length", "seed"), list(product([1, 2, 3, 4], range(4))))
def test_joint_decoding_finds_the_best_of_all_pairs_of_sequences(length, seed):
    shapes = [(length, 3, 3), (4, 4, 3), (4, 4, 3), (3, 3), (length, 3), (3, 3)]
    random = np.random.default_rng(seed)
    scores = JointScores(*(random.normal(size=shape) for shape in shapes))

    def total(pair):
        classes, labels = pair
        edged = [OUTSIDE, *classes, OUTSIDE]
        value = sum(scores.transitions[move] for move in pairwise(labels))
        value += sum(scores.class_transitions[move] for move in pairwise(classes))
        for t, (c, y) in enumerate(zip(classes, labels, strict=True)):
            value += scores.own[t, c, y] + scores.classes[t, c]
            value += scores.before[edged[t], c, y] + scores.after[c, edged[t + 2], y]
        return value

    paths = [list(path) for path in product(range(3), repeat=length)]
    assert scores.decode() == max(product(paths, [path for path in paths if path[0] != 1]), key=total)


def test_joint_scores_are_the_pipelines_under_the_word_models_own_classes():
    detector, tweet = JointCrf.train(tweets(14), Context()), sentence("u met John Smith 2day")
    (columns,), (scores,) = detector.columns([tweet]), detector.joint_scores([tweet])
    classes = [WORD_CLASSES.index(name) for name in columns.classes]
    assert scores.given(classes) == pytest.approx(detector.state_scores(columns.features()))
