from itertools import product

import numpy as np
import pytest

from ml.detectors.crf import Crf

SEQUENCES = [
    ([["w=see"], ["w=u", "short"], ["w=né e"]], ["A", "B", "C"]),
    ([["w=u", "short"], ["w=see"]], ["B", "A"]),
    ([], []),
]


@pytest.mark.parametrize(
    "features",
    [[["w=né e"], ["unknown"], ["w=u", "short"]], [{"w=see": 0.5}, {}, {"short": 3.0, "unknown": 1.0}]],
)
def test_the_weights_give_the_marginals_and_the_best_path(features):
    crf = Crf.train(SEQUENCES, c2=0.1)
    states = crf.state_scores(features)
    paths = {
        path: np.exp(states[[0, 1, 2], path].sum() + crf.transitions[path[:-1], path[1:]].sum())
        for path in product(range(3), repeat=3)
    }
    marginals = np.zeros((3, 3))
    for path, weight in paths.items():
        marginals[[0, 1, 2], path] += weight / sum(paths.values())
    assert crf.marginals(features) == pytest.approx(marginals, abs=1e-4)
    assert crf.tag(features) == [crf.labels[label] for label in max(paths, key=paths.get)]


def test_an_empty_sentence_has_no_rows():
    crf = Crf.train(SEQUENCES)
    assert (crf.tag([]), crf.marginals([]).shape, crf.state_scores([]).shape) == ([], (0, 3), (0, 3))
