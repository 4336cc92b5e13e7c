"""The default entity detector: the mean of a CRF's and a small neural network's span probabilities."""

from collections.abc import Sequence
from pathlib import Path

from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example
from ml.detectors.entities.clues import Clues
from ml.detectors.entities.common import EntityDetector, Found, labels_of, one_thread
from ml.detectors.entities.lattice import blend
from ml.detectors.entities.linear import LinearCrf
from ml.detectors.entities.network import WindowNetwork
from ml.detectors.entities.storage import load_part, save_parts

EQUAL_SAY = 1000  # with fewer labelled tweets, the network is the weaker model and counts for less


class DefaultEntities(EntityDetector):
    name = "default"

    def _fit(self, tweets: Sequence[Example], context: Context) -> None:
        clues, labels = Clues([tweet.sentence.tokens for tweet in tweets]), labels_of(tweets)
        with one_thread():
            self.crf, self.network = LinearCrf.train(clues, labels), WindowNetwork.train(clues, labels)

    def _find(self, sentences: Sequence[Sentence]) -> list[Found]:
        clues = Clues([sentence.tokens for sentence in sentences])
        with one_thread():
            linear, neural = self.crf.lattice(clues).candidates(), self.network.lattice(clues).candidates()
        share = 0.5 * min(1, self.network.tweets / EQUAL_SAY)
        return [Found(candidates) for candidates in blend((1 - share, linear), (share, neural))]

    def _save(self, folder: Path) -> None:
        save_parts(folder, self.crf, self.network)

    def _load(self, folder: Path) -> None:
        self.crf, self.network = load_part(folder, LinearCrf), load_part(folder, WindowNetwork)
