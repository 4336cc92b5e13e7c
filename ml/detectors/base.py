"""The one contract that every detector keeps."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

from annotator.layers.settings import Settings
from annotator.text.sentence import Sentence, Span, Tokens


@dataclass(slots=True)
class Example:
    """What people or imported labels say about one layer of a sentence. A model's decisions never appear here."""

    sentence: Sentence
    spans: list[Span]
    complete: bool = True  # whether everything outside `spans` is negative; sequence models skip the others
    negatives: frozenset[Tokens] = frozenset()  # phrasal verbs: what was turned down in an incomplete sentence
    by_rule: dict[Tokens, bool] = field(default_factory=dict)  # phrasal verbs: the rule table's word, weak evidence


@dataclass(slots=True)
class Prediction:
    spans: list[Span]  # each with its probability
    risk: float = 0.0  # the expected number of wrong or missing spans in the sentence
    scores: dict[Tokens, float] = field(default_factory=dict)  # phrasal verbs: every instance's probability


@dataclass
class Context:
    """What a detector may use besides its examples. It saves what it needs of this with its weights."""

    settings: Settings = field(default_factory=Settings)
    lexicon: dict[str, bool | None] = field(default_factory=dict)  # phrase -> separable, if known
    nonstandard: "Detector | None" = None  # for entity detectors; None stands for the dictionary
    cache: Path | None = None  # a folder for an encoder's embeddings


class Detector(ABC):
    layer: ClassVar[str]
    name: ClassVar[str]

    @classmethod
    @abstractmethod
    def train(cls, examples: Sequence[Example], context: Context) -> Self:
        """Raises GoldsiftError, in plain words, where the examples cannot train it."""

    @abstractmethod
    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        """Never reads `Sentence.labels`."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Writes into an existing empty folder: JSON, .npz, CRFsuite or safetensors files, never a pickle."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self: ...
