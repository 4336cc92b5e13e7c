"""A layer's examples, ready for a job: whether they are enough, and which are held out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

import orjson
from django.db.models import Count

from annotator.errors import GoldsiftError
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus
from annotator.text.sentence import ENTITIES, PHRASAL_VERBS
from annotator.wording import counted
from ml.detectors.base import Context, Detector, Example
from ml.detectors.catalogue import detector_class
from ml.detectors.folds import near_duplicates
from ml.detectors.scoring import is_decided
from ml.examples import context_for, conventions, examples_by_id, nonstandard_version

FEWEST = 5
"""Labelled sentences."""
HELD_OUT = 0.2
LONG_DOCUMENT = 0.05
"""A document with more than this share of the corpus is held out by the sentence."""
ENCODER = "encoder"


class CannotLearn(GoldsiftError):
    """The labels are too few or too alike. Nothing has gone wrong, so a job that meets this is done."""


@dataclass
class Material:
    corpus: Corpus
    layer: str
    examples: dict[int, Example]  # by sentence id

    @classmethod
    def read(cls, corpus: Corpus, layer: str) -> "Material":
        material = cls(corpus, layer, examples_by_id(corpus, layer))
        material._require_enough()
        return material

    def _require_enough(self) -> None:
        labelled = [example for example in self.examples.values() if is_decided(example)]
        if len(labelled) < FEWEST:
            raise CannotLearn(
                f"Too few labels: a detector needs at least {FEWEST} sentences that people or imported files have "
                f"labelled, and this layer has {len(labelled)}. Annotate or import more."
            )
        if not any(example.spans for example in labelled):
            lacking = "none marks anything"
        elif not any(example.complete or example.negatives for example in labelled):
            lacking = "none turns anything down"
        else:
            return
        raise CannotLearn(
            f"The labels have one class only: of {counted(len(labelled), 'labelled sentence')}, {lacking}. "
            "Annotate or import more."
        )

    @cached_property
    def context(self) -> Context:
        return context_for(self.corpus, self.layer)

    @cached_property
    def blind_context(self) -> Context:
        """For detectors that are scored. A candidate that an imported label added would give that label away."""
        given_away = set(self.corpus.candidates.filter(from_labels=True).values_list("phrase", flat=True))
        lexicon = {phrase: kind for phrase, kind in self.context.lexicon.items() if phrase not in given_away}
        return Context(self.context.settings, lexicon, self.context.nonstandard, self.context.cache)

    @property
    def typed(self) -> bool:
        return len(LAYERS[self.layer].tags(self.corpus.settings)) > 1

    def pick(self, ids: Iterable[int]) -> list[Example]:
        return [self.examples[pk] for pk in ids]

    def train(self, name: str, ids: Iterable[int], context: Context) -> Detector:
        kind = detector_class(self.layer, name)
        try:
            return kind.train(self.pick(ids), context)
        except GoldsiftError as error:
            if name == ENCODER:  # it also fails for want of its model
                raise
            raise CannotLearn(str(error)) from error

    @cached_property
    def lots(self) -> dict[int, float]:
        """A number from 0 to 1 for each example. It is a hash of the document, so it stays as labels are added."""
        sizes = self.corpus.sentences.values_list("document").annotate(size=Count("id")).order_by()
        long = {name for name, _ in sizes.filter(size__gt=int(LONG_DOCUMENT * self.corpus.size))}
        lots = {}
        for pk, example in self.examples.items():
            sentence, key = example.sentence, example.sentence.document
            if not sentence.syntax or key in long:
                key = " ".join([token.lower() for token in sentence.tokens if token.isalpha()] or sentence.tokens)
            lots[pk] = int.from_bytes(blake2b(key.encode(), digest_size=4).digest()) / 2**32
        return lots

    @cached_property
    def held_out(self) -> list[int]:
        """The examples that judge. The rule table's word never does."""
        return [pk for pk, lot in self.lots.items() if lot < HELD_OUT and is_decided(self.examples[pk])]

    @cached_property
    def open_to_trials(self) -> list[int]:
        """Outside the held-out documents, and no near-duplicate of their sentences unless most of the corpus is."""
        ids, echoes = list(self.examples), set[int]()
        for one, other in near_duplicates(self.pick(ids)):
            if min(self.lots[ids[one]], self.lots[ids[other]]) < HELD_OUT:
                echoes.update((ids[one], ids[other]))
        outside = [pk for pk in ids if self.lots[pk] >= HELD_OUT]
        unlike = [pk for pk in outside if pk not in echoes]
        return unlike if 2 * len(unlike) >= len(outside) else outside

    def counts(self) -> dict[str, Any]:
        examples = self.examples.values()
        labelled = sum(map(is_decided, examples))
        origins = Counter(span.origin for example in examples for span in example.spans)
        return {
            "sentences": labelled,
            "read_in_full": sum(example.complete for example in examples),
            "spans": origins.total(),
            "spans_by_origin": dict(origins),
            "rule_sentences": len(examples) - labelled,
            "held_out": len(self.held_out),
        }

    def settings(self, name: str) -> dict[str, Any]:
        """What shapes the named detector, besides the examples."""
        chosen = conventions(self.corpus, self.layer)
        if name == ENCODER:
            chosen[ENCODER] = self.corpus.settings.encoder
        if self.layer == PHRASAL_VERBS:
            chosen["candidates"] = len(self.context.lexicon)
        elif self.layer == ENTITIES and name in ("pipeline", "joint"):
            lent = nonstandard_version(self.corpus)
            chosen["nonstandard"] = f"{lent.corpus.name}, version {lent.number}" if lent else "dictionary"
        return chosen

    def digest(self, name: str) -> str:
        """Equal for two trainings that would give the same detector."""
        digest = blake2b(orjson.dumps([name, self.settings(name), self.context.lexicon]), digest_size=16)
        for pk, example in self.examples.items():
            labels = example.spans, example.complete, sorted(example.negatives), example.by_rule
            digest.update(repr((pk, labels)).encode())
        return digest.hexdigest()
