"""Fine-tunes an encoder to label tokens, through low-rank adapters (Hu et al. 2022) on its upper layers.

The pretrained weights stay as they are, so a step costs less than in full fine-tuning and a version is a few megabytes.
"""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from ml.detectors.encoder import BATCH_PIECES, Encoder, Window, batches
from ml.detectors.entities.lattice import LABELS

RANK = 16
UNUSED_SHARE = 1 / 4  # of the layers, from the top: they serve the pretraining task
FROZEN_SHARE = 1 / 4  # from the bottom
EPOCHS = 3
FEWEST_STEPS = 100
STEP_PIECES = 256
LEARNING_RATE = 2e-3
WARM_UP = 0.1
TYPE_WEIGHT = 0.3


class Adapter(nn.Module):
    """A low-rank correction to one linear layer, which it hooks itself on to."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.down = nn.Linear(layer.in_features, RANK, bias=False)
        self.up = nn.Parameter(torch.zeros(RANK, layer.out_features))
        layer.register_forward_hook(lambda _, inputs, output: output + self.down(inputs[0]) @ self.up)


class TokenTagger(nn.Module):
    """Scores each word for LABELS, then for each entity type. It takes over `encoder`'s model."""

    def __init__(self, encoder: Encoder, types: int) -> None:
        super().__init__()
        self.encoder = encoder
        stack = next(m for m in encoder.model.modules() if isinstance(m, nn.ModuleList))
        frozen = int(len(stack) * FROZEN_SHARE)
        del stack[len(stack) - int(len(stack) * UNUSED_SHARE) :]
        if encoder.has_bfloat16:  # or autocast would convert these weights at every step
            for module in stack.modules():
                if isinstance(module, nn.Linear):
                    module.bfloat16()
        torch.manual_seed(0)
        self.adapters = nn.ModuleList(Adapter(m) for m in stack[frozen:].modules() if isinstance(m, nn.Linear))
        self.head = nn.Linear(encoder.config.hidden_size, len(LABELS) + types)
        with torch.no_grad():
            self.head.bias[0] = 4.0  # most words are outside
        self.to(encoder.device)

    def forward(self, batch: Sequence[Window]) -> torch.Tensor:
        """One row a word."""
        with self.encoder.autocast():
            states = self.encoder.model(**self.encoder.inputs(batch)).last_hidden_state
        rows = [row for row, window in enumerate(batch) for _ in window.starts]
        return self.head(states[rows, [start for window in batch for start in window.starts]].float())

    def fit(self, sentences: Sequence[Sequence[str]], labels: np.ndarray, types: np.ndarray) -> None:
        """`labels` and `types` have one entry a word of all the sentences. A type of -1 is unknown."""
        windows = self.encoder.windows(sentences)
        targets = torch.tensor(np.stack([labels, types], axis=1), device=self.encoder.device)
        by_window = targets.split([len(window.starts) for window in windows])
        steps = _schedule(windows, [bool(target[:, 0].any()) for target in by_window])
        optimiser = torch.optim.AdamW(self.parameters(), LEARNING_RATE, betas=(0.9, 0.98), fused=True)
        for step, batch in enumerate(steps, 1):
            done = step / (len(steps) + 1)
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            scores, target = self([windows[i] for i in batch]), torch.cat([by_window[i] for i in batch])
            loss = cross_entropy(scores[:, : len(LABELS)], target[:, 0], reduction="sum")
            loss += TYPE_WEIGHT * cross_entropy(
                scores[:, len(LABELS) :], target[:, 1], ignore_index=-1, reduction="sum"
            )
            optimiser.zero_grad()
            (loss / STEP_PIECES).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()

    @torch.no_grad()
    def scores(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """One row a word of all the sentences."""
        windows = self.encoder.windows(sentences)
        rows: dict[int, torch.Tensor] = {}
        for batch in batches(windows, BATCH_PIECES):
            scores = self([windows[i] for i in batch]).cpu()
            rows.update(zip(batch, scores.split([len(windows[i].starts) for i in batch]), strict=True))
        return torch.cat([torch.empty(0, self.head.out_features), *(rows[i] for i in sorted(rows))]).numpy()


def _schedule(windows: Sequence[Window], has_entity: Sequence[bool]) -> list[list[int]]:
    """Batches of like length in random order. An epoch reads half of the windows without an entity."""
    shuffler = random.Random(0)
    steps: list[list[int]] = []
    epoch = 0
    while epoch < EPOCHS or len(steps) < FEWEST_STEPS:
        chosen = [i for i in range(len(windows)) if has_entity[i] or (i + epoch) % 2]
        shuffler.shuffle(chosen)
        grouped = [[chosen[i] for i in batch] for batch in batches([windows[i] for i in chosen], STEP_PIECES)]
        steps += shuffler.sample(grouped, len(grouped))
        epoch += 1
    return steps
