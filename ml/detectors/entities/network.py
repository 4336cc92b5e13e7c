"""The default detector's neural network: it embeds each word's clues and reads a window of five words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.special import softmax

from ml.detectors.entities.clues import Clues, frequent, matrix
from ml.detectors.entities.lattice import LABELS, OUTSIDE, Lattice

EMBEDDING, HIDDEN = 48, 128
EPOCHS, BATCH = 24, 512
FEWEST_STEPS, MOST_STEPS = 150, 4000
LEARNING_RATE, DECAY = 4e-3, 3.0
LEAST_COUNT = 8
TEMPERATURE = 1.5  # the network is too sure of itself on new tweets
PLAIN_SHARE = 0.25  # how often an everyday word outside entities is read; it weighs that much more
DROP_FEATURES, DROP_NUMBERS, DROP_WINDOW, DROP_HIDDEN = 0.5, 0.2, 0.4, 0.5


@dataclass
class WindowNetwork:
    features: dict[str, int]
    by_feature: np.ndarray
    by_number: np.ndarray
    hidden: np.ndarray
    output: np.ndarray
    bias: np.ndarray
    tweets: int  # how many it has learnt from

    @classmethod
    def train(cls, clues: Clues, labels: np.ndarray) -> Self:
        random = np.random.default_rng(0)
        counts = np.bincount(clues.ids, minlength=len(clues.words)).tolist()
        features = frequent((word.own for word in clues.words), counts, LEAST_COUNT)
        inputs = clues.windows.shape[1] * EMBEDDING + clues.settings.shape[1]
        layers = [
            random.standard_normal((rows, columns), np.float32) * spread
            for rows, columns, spread in [
                (len(features), EMBEDDING, 0.01),
                (clues.numbers.shape[1], EMBEDDING, 0.15),
                (inputs, HIDDEN, inputs**-0.5),
                (HIDDEN, len(LABELS), HIDDEN**-0.5),
            ]
        ]
        layers.append(3 * np.eye(len(LABELS), dtype=np.float32)[OUTSIDE])
        by_feature, by_number, hidden, output, bias = layers
        network = cls(features, by_feature, by_number, hidden, output, bias, len(clues.lengths))

        everyday = np.array([word.case not in "UCm" and word.odds < 0 for word in clues.words])
        shares = np.where(everyday[clues.ids] & (labels == OUTSIDE), PLAIN_SHARE, 1)
        size = min(BATCH, len(labels))
        steps = int(np.clip(EPOCHS * shares.sum() / size, FEWEST_STEPS, MOST_STEPS))
        table = matrix([word.own for word in clues.words], features)
        means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
        for step, batch in enumerate(random.choice(len(labels), (steps, size), p=shares / shares.sum()), 1):
            gradients = network._gradients(clues, table, batch, labels[batch], 1 / (size * shares[batch]), random)
            rate = LEARNING_RATE * min(1, 2 * (1 - step / steps)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):  # Adam
                mean += 0.1 * (gradient - mean) + 1e-20  # the constants keep out slow, subnormal floats
                square += 0.01 * (gradient * gradient - square) + 1e-20
                layer -= rate * mean / (np.sqrt(square) + (1e-4 if layer is network.by_feature else 1e-7))
            network.by_feature *= 1 - rate * DECAY
        return network

    def lattice(self, clues: Clues) -> Lattice:
        table = matrix([word.own for word in clues.words], self.features)
        embedded = table @ self.by_feature + clues.numbers @ self.by_number
        inputs = np.hstack([*embedded[clues.windows.T], clues.settings])
        scores = clues.prior + np.maximum(inputs @ self.hidden, 0) @ self.output + self.bias
        return Lattice(scores / TEMPERATURE, clues.lengths)

    def _gradients(
        self,
        clues: Clues,
        table: csr_array,
        batch: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray,
        random: np.random.Generator,
    ) -> list[np.ndarray]:
        """Of the weighted cross-entropy of some tokens, under dropout."""

        def dropout(share: float, *shape: int) -> np.ndarray:
            return (random.integers(256, size=shape, dtype=np.uint8) >= 256 * share) * np.float32(1 / (1 - share))

        words, slots = np.unique(clues.windows[batch].ravel(), return_inverse=True)
        features, numbers = table[words], clues.numbers[words]
        features.data *= dropout(DROP_FEATURES, features.nnz)
        numbers *= dropout(DROP_NUMBERS, *numbers.shape)
        window = (features @ self.by_feature + numbers @ self.by_number)[slots].reshape(len(batch), -1)
        kept = dropout(DROP_WINDOW, *window.shape)
        inputs = np.hstack([window * kept, clues.settings[batch]])
        sums = inputs @ self.hidden
        active = (sums > 0) * dropout(DROP_HIDDEN, *sums.shape)
        hidden = sums * active

        d_scores = softmax(clues.prior[batch] + hidden @ self.output + self.bias, axis=1)
        d_scores[np.arange(len(batch)), labels] -= 1
        d_scores *= weights[:, None]
        d_sums = d_scores @ self.output.T * active
        d_slots = (d_sums @ self.hidden[: window.shape[1]].T * kept).reshape(len(slots), -1)
        d_words = csc_array((np.ones(len(slots), np.float32), slots, np.arange(len(slots) + 1))) @ d_slots
        return [features.T @ d_words, numbers.T @ d_words, inputs.T @ d_sums, hidden.T @ d_scores, d_scores.sum(axis=0)]
