"""What a layer is: how it turns evidence into decisions, and what it leaves for people."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import ClassVar, NamedTuple

from annotator.errors import GoldsiftError
from annotator.layers.settings import Settings
from annotator.text.sentence import Sentence, Span, Tokens

RULE, MODEL, IMPORTED, HUMAN, ADJUDICATED = ORIGINS = ("rule", "model", "imported", "human", "adjudicated")
TRUSTED = (IMPORTED, HUMAN, ADJUDICATED)
TREEBANK, TWEETS = "treebank", "tweets"

REST: Tokens = ()
"""Stands for everything else in a sentence. Negative means that the layer was read in full."""


class Finding(NamedTuple):
    """Where one set of tokens stands."""

    tokens: Tokens
    decision: bool | None = None  # None: not decided yet
    origin: str = ""
    tag: str = ""
    normal: str | None = None
    probability: float | None = None  # a model's; for REST, that the whole sentence is right
    item_id: int | None = None  # the item whose answer decided it
    phrase: str = ""
    rule: int | None = None
    matched: bool = False  # whether a candidate matches
    by_rule: bool | None = None  # what the rule table decides alone

    @property
    def adjacent(self) -> bool:
        return self.tokens[-1] - self.tokens[0] < len(self.tokens)

    def span(self) -> Span:
        probability = self.probability if self.origin == MODEL else None
        return Span(self.tokens, self.tag, self.normal, self.phrase, self.origin, probability)

    def without_model(self) -> "Finding":
        if self.origin != MODEL:
            return self
        return self._replace(decision=self.by_rule, origin="" if self.by_rule is None else RULE)


class Answer(NamedTuple):
    """What an item or a file says. It covers its options and its spans, or the whole sentence."""

    spans: Sequence[Span] | None  # None: reopened, and not answered again yet
    origin: str
    whole: bool
    options: Sequence[Tokens] = ()
    item_id: int | None = None
    confidence: float | None = None


class Matched(NamedTuple):
    """A candidate in a sentence."""

    phrase: str
    rule: int
    probability: float | None = None


class Question(NamedTuple):
    options: tuple[Tokens, ...]  # none: the whole sentence
    reason: str


def fold(answers: Iterable[Answer], matched: Iterable[Tokens] = ()) -> dict[Tokens, Finding]:
    """Lay the answers over one another, weakest first. Positives come out in that order too."""
    known: dict[Tokens, Finding] = {}
    for answer in answers:
        if answer.whole:
            known.clear()
        for tokens in (REST, *matched) if answer.whole else answer.options:
            if answer.spans is None:
                known[tokens] = Finding(tokens, item_id=answer.item_id)
            else:
                known[tokens] = Finding(tokens, False, answer.origin, "", None, answer.confidence, answer.item_id)
        for span in answer.spans or ():
            known.pop(span.tokens, None)
            known[span.tokens] = Finding(
                span.tokens, True, answer.origin, span.tag, span.normal, span.probability, answer.item_id, span.phrase
            )
    return known


class Layer(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    source_kind: ClassVar[str]
    editor: ClassVar[str]  # "choice" or "spans"

    @abstractmethod
    def tags(self, settings: Settings) -> Sequence[str]:
        """What people choose among."""

    @abstractmethod
    def decide(
        self, sentence: Sentence, matched: Mapping[Tokens, Matched], answers: Sequence[Answer], settings: Settings
    ) -> tuple[list[Finding], list[Question]]:
        """Every decision in the sentence, and what is left for people. `answers` come weakest first."""

    def check(self, spans: Sequence[Span], sentence: Sentence, settings: Settings) -> list[Span]:
        """A person's spans as they are stored. Raises GoldsiftError where they cannot be an answer."""
        last = len(sentence.tokens) - 1
        by_tokens: dict[Tokens, Span] = {}
        for span in spans:
            tokens = tuple(sorted(set(span.tokens)))
            if not tokens or tokens[0] < 0 or tokens[-1] > last:
                raise GoldsiftError(f"Tokens {list(span.tokens)} are not in this sentence, which has 0 to {last}.")
            if tokens in by_tokens:
                raise GoldsiftError(f"Tokens {list(tokens)} are marked twice.")
            by_tokens[tokens] = span._replace(tokens=tokens)
        return self.clean([by_tokens[tokens] for tokens in sorted(by_tokens)], settings)

    @abstractmethod
    def clean(self, spans: Sequence[Span], settings: Settings) -> list[Span]:
        """The layer's own part of `check`, on spans in reading order."""

    @abstractmethod
    def guidelines(self, settings: Settings) -> str:
        """The default guidelines, in Markdown."""

    def conventions(self, settings: Settings) -> list[str]:
        """The corpus's settings that annotators must know, in words."""
        return []

    def suggest(self, tokens: list[str], settings: Settings) -> list[Span] | None:
        """A first guess that needs no model."""
        return None

    def _document(self, name: str) -> str:
        return files(f"annotator.layers.{self.name}").joinpath(name).read_text(encoding="utf-8")

    def _check_tag(self, span: Span, settings: Settings, also: Iterable[str] = ()) -> None:
        if span.tag not in (*self.tags(settings), *also):
            raise GoldsiftError(f"Unknown tag {span.tag!r}. Use one of: {', '.join(self.tags(settings))}.")
