import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from ml.detectors.trees import Trees


@pytest.mark.parametrize("leaves", [2, 16, 17, 32])
def test_saved_trees_agree_with_scikit_learn(leaves, tmp_path):
    random = np.random.default_rng(0)
    rows = random.normal(size=(1500, 5)).round(1)
    answers = rows[:, 0] * rows[:, 1] + random.normal(size=len(rows)) > 0
    options = {"max_iter": 8, "max_leaf_nodes": leaves}
    Trees.train(rows, answers, **options).save(tmp_path / "trees.npz")
    unseen = random.normal(size=(700, 5)).round(2)
    expected = HistGradientBoostingClassifier(**options).fit(rows, answers).predict_proba(unseen)[:, 1]
    assert Trees.load(tmp_path / "trees.npz").probabilities(unseen) == pytest.approx(expected)


def test_weighted_rows_with_many_values_are_binned_as_scikit_learn_would():
    random = np.random.default_rng(0)
    rows, unseen = random.normal(size=(2, 1500, 4))
    answers, weights = rows[:, 0] * rows[:, 1] + random.normal(size=len(rows)) > 0, random.uniform(0.1, 6, len(rows))
    expected = HistGradientBoostingClassifier(max_iter=8).fit(rows, answers, sample_weight=weights)
    trees = Trees.train(rows, answers, weights, max_iter=8)
    assert trees.probabilities(unseen) == pytest.approx(expected.predict_proba(unseen)[:, 1])


def test_a_missing_value_is_evidence():
    rows = np.array([[np.nan], [0.0], [1.0]] * 40)
    trees = Trees.train(rows, np.isnan(rows[:, 0]), max_iter=30)
    assert list(trees.probabilities(rows[:3]) > 0.5) == [True, False, False]


def test_too_few_rows_to_split_give_the_base_rate():
    trees = Trees.train(np.eye(4), np.array([1, 0, 0, 0]), max_iter=2)
    assert trees.probabilities(np.eye(4)) == pytest.approx([0.25] * 4)
    assert trees.probabilities(np.zeros((0, 4))).shape == (0,)
