"""The default detector, plus a frozen pretrained encoder's vectors of the verb and its last particle."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np

from ml.detectors.base import Context, Example
from ml.detectors.encoder import Encoder
from ml.detectors.phrasal_verbs.common import Vocabulary
from ml.detectors.phrasal_verbs.default import DefaultVerbs
from ml.detectors.phrasal_verbs.features import is_remote
from ml.detectors.phrasal_verbs.instances import Instance

PROJECTION = "projection.npz"
DEPTH = 2 / 3  # which layer is read, as a share of the encoder's depth
COMPONENTS = 256
LENGTH = 2.5  # of a typical vector: the prior standard deviation of what it adds to the log odds
SENTENCES_AT_ONCE = 500


@dataclass
class EncoderVerbs(DefaultVerbs):
    name = "encoder"
    encoder: Encoder = field(default_factory=Encoder)
    projection: dict[str, np.ndarray] = field(default_factory=dict)  # fitted on the first instances that it is given

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        with TemporaryDirectory() as scratch:  # each view reads the same sentences
            encoder = Encoder(context.settings.encoder, context.cache or Path(scratch))
            self = cls(Vocabulary.learn(examples, context), frozenset(context.lexicon), encoder=encoder).fit(examples)
        encoder.cache = context.cache
        return self

    def vectors(self, instances: Sequence[Instance]) -> np.ndarray:
        """Remote instances get zeros, which spares the encoder most sentences."""
        rows = [row for row, instance in enumerate(instances) if not is_remote(instance)]
        vectors = np.zeros((len(instances), COMPONENTS))
        if rows:
            embedded = self._embed([instances[row] for row in rows])
            self.projection = self.projection or _principal_components(embedded)
            axes = self.projection["axes"]
            vectors[rows, : axes.shape[1]] = (embedded - self.projection["mean"]) @ axes
        return vectors

    def _embed(self, instances: Sequence[Instance]) -> np.ndarray:
        layers = [round(DEPTH * self.encoder.depth)]
        rows = []
        for start in range(0, len(instances), SENTENCES_AT_ONCE):
            some = instances[start : start + SENTENCES_AT_ONCE]
            states = self.encoder.embed([instance.text.sentence.tokens for instance in some], layers)
            for (_, match), words in zip(some, states, strict=True):
                rows.append(words[[match.tokens[0], match.tokens[-1]]].ravel())
        return np.array(rows, np.float32)

    def save(self, folder: Path) -> None:
        super().save(folder)
        np.savez(
            folder / PROJECTION, encoder=self.encoder.name, mean=self.projection["mean"], axes=self.projection["axes"]
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        self = super().load(folder)
        with np.load(folder / PROJECTION) as arrays:
            self.projection = dict(arrays)
        self.encoder = Encoder(str(self.projection.pop("encoder")))
        return self


def _principal_components(embedded: np.ndarray) -> dict[str, np.ndarray]:
    """Standardises first, since a few of a transformer's dimensions dwarf the rest."""
    from sklearn.utils.extmath import randomized_svd

    mean, spread = embedded.mean(axis=0), embedded.std(axis=0) + 1e-3
    _, sizes, axes = randomized_svd(
        (embedded - mean) / spread, min(COMPONENTS, *embedded.shape), n_iter=2, random_state=0
    )
    typical = max(np.linalg.norm(sizes) / np.sqrt(len(embedded)), 1.0)
    return {"mean": mean, "axes": (axes / spread).T * (LENGTH / typical)}
