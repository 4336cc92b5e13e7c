import subprocess
import sys

import numpy as np
import pytest

from annotator.errors import GoldsiftError
from annotator.layers.settings import Settings
from ml.detectors.base import Context
from ml.detectors.catalogue import load_detector, save_detector
from ml.detectors.encoder import Encoder
from ml.detectors.entities.common import labels_of
from ml.detectors.entities.encoder import EncoderEntities
from ml.detectors.evaluation import score_on
from tests.detectors.entity_tweets import TEST_NAMES, sentence, tweets

SMALLEST = "sentence-transformers/all-MiniLM-L6-v2"


def test_a_missing_extra_is_explained():
    script = (
        "import sys; sys.modules['torch'] = None\n"
        "from ml.detectors.entities.encoder import Context, EncoderEntities\n"
        "EncoderEntities.train([], Context())"
    )
    errors = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "GoldsiftError" in errors and "pip install 'goldsift[encoder]'" in errors


def test_a_folder_without_a_model_is_explained(tmp_path):
    pytest.importorskip("torch")
    with pytest.raises(GoldsiftError, match="Cannot load the encoder"):
        EncoderEntities.train(tweets(7), Context(Settings(encoder=str(tmp_path))))


def test_every_word_is_embedded_and_the_cache_spares_the_model(tmp_path):
    pytest.importorskip("torch")
    sentences = [["river", "bank"], [], ["\u200d", "x" * 500], ["bank", "loan"] * 300]
    vectors = Encoder(SMALLEST, tmp_path).embed(sentences, [2, 6])
    assert [array.shape for array in vectors] == [(len(words), 2, 384) for words in sentences]
    again = Encoder(SMALLEST, tmp_path)
    assert all(map(np.array_equal, again.embed(sentences, [2, 6]), vectors))
    assert "model" not in vars(again)
    assert not np.array_equal(again.embed(sentences[:1], [1, 6])[0], vectors[0])


def test_fine_tuning_learns_and_survives_saving(tmp_path):
    pytest.importorskip("torch")
    detector, unseen = EncoderEntities.train(tweets(70), Context(Settings(encoder=SMALLEST))), tweets(14, TEST_NAMES)
    assert score_on(detector, unseen, typed=True).counts.f > 0.85
    alone = detector.tagger.scores([tweet.sentence.tokens for tweet in unseen])[:, :5].argmax(axis=1)
    assert (alone == labels_of(unseen)).mean() > 0.95
    sentences = [*(tweet.sentence for tweet in unseen), sentence(""), sentence("with John Smith " * 100)]
    save_detector(detector, tmp_path)
    assert load_detector(tmp_path).predict(sentences) == detector.predict(sentences)
