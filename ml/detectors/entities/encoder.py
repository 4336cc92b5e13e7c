"""Entities by a fine-tuned pretrained encoder, averaged with the default detector."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from annotator.text.sentence import Sentence
from ml.detectors.base import Context, Example
from ml.detectors.encoder import Encoder, require_extra
from ml.detectors.entities.clues import plain
from ml.detectors.entities.common import Found, labels_of
from ml.detectors.entities.default import DefaultEntities
from ml.detectors.entities.lattice import LABELS, Lattice, blend
from ml.detectors.entities.storage import load_part, save_parts

if TYPE_CHECKING:
    from ml.detectors.entities.finetuning import TokenTagger

ENCODER_SHARE = 0.6
TEMPERATURE = 1.5  # a fine-tuned model is too sure of itself on new tweets
ADAPTERS = "adapters.safetensors"


@dataclass
class Pretrained:
    """The model that the adapters belong to. It is not saved with them."""

    name: str


class EncoderEntities(DefaultEntities):
    name = "encoder"

    @classmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        require_extra()
        return super().train(examples, context)

    def _fit(self, tweets: Sequence[Example], context: Context) -> None:
        self.tagger = self._tagger(context.settings.encoder)
        super()._fit(tweets, context)
        columns = {name: column for column, name in enumerate(self.typer.types)}
        tags = [{index: span.tag for span in tweet.spans for index in span.tokens} for tweet in tweets]
        words = _words([tweet.sentence for tweet in tweets])
        types = [
            columns.get(tag.get(i, ""), -1) for tag, tweet in zip(tags, words, strict=True) for i in range(len(tweet))
        ]
        self.tagger.fit(words, labels_of(tweets), np.array(types))

    def _tagger(self, name: str) -> "TokenTagger":
        encoder = Encoder(name)
        from ml.detectors.entities.finetuning import TokenTagger

        return TokenTagger(encoder, len(self.typer.types))

    def _find(self, sentences: Sequence[Sentence]) -> list[Found]:
        lengths = [len(sentence.tokens) for sentence in sentences]
        scores, type_scores = np.hsplit(self.tagger.scores(_words(sentences)), [len(LABELS)])
        default = [found.candidates for found in super()._find(sentences)]
        blended = blend(
            (ENCODER_SHARE, Lattice(scores / TEMPERATURE, lengths).candidates()), (1 - ENCODER_SHARE, default)
        )
        by_tweet = np.split(type_scores, np.cumsum(lengths)[:-1])
        return [Found(candidates, type_scores=types) for candidates, types in zip(blended, by_tweet, strict=True)]

    def _save(self, folder: Path) -> None:
        from safetensors.torch import save_file

        super()._save(folder)
        save_parts(folder, Pretrained(self.tagger.encoder.name))
        save_file(self.tagger.state_dict(), folder / ADAPTERS)

    def _load(self, folder: Path) -> None:
        super()._load(folder)
        self.tagger = self._tagger(load_part(folder, Pretrained).name)
        from safetensors.torch import load_file

        self.tagger.load_state_dict(load_file(folder / ADAPTERS))


def _words(sentences: Sequence[Sentence]) -> list[list[str]]:
    return [[plain(token) for token in sentence.tokens] for sentence in sentences]
