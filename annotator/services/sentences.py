"""Sentences on their way into and out of the database."""

from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator import models
from annotator.errors import GoldsiftError
from annotator.layers.base import TREEBANK, TWEETS
from annotator.layers.catalogue import LAYERS
from annotator.text.sentence import Sentence, Syntax, span_as_json, spans_from_json

BATCH = 500

_LIGHT = ("name", "tweet_id", "fingerprint", "document", "text", "tokens", "offsets", "meta", "imported", "format")
COLUMNS = (*_LIGHT, "syntax", "original")


class Stored(NamedTuple):
    """A sentence in the database. Its `labels` are those of its file."""

    id: int
    position: int
    fingerprint: int | None
    sentence: Sentence

    @property
    def kind(self) -> str:
        return TREEBANK if self.fingerprint is None else TWEETS


def fingerprint(tokens: list[str]) -> int:
    return int.from_bytes(blake2b("\n".join(tokens).encode(), digest_size=8).digest(), signed=True)


def identity(tweet: Sentence) -> str | None:
    """What makes a tweet a repeat: its id or, where that may be a mere row number, its id with its words."""
    if tweet.has_own_id:
        return tweet.id
    return f"{tweet.id}:{fingerprint(tweet.tokens)}" if tweet.id.isdigit() else None


def as_row(sentence: Sentence, kind: str) -> tuple[Any, ...]:
    """The values of COLUMNS."""
    is_tweet = kind == TWEETS
    return (
        sentence.id,
        identity(sentence) if is_tweet else None,
        fingerprint(sentence.tokens) if is_tweet else None,
        sentence.document,
        sentence.text,
        sentence.tokens,
        sentence.offsets,
        sentence.meta,
        {layer: [span_as_json(span) for span in spans] for layer, spans in sentence.labels.items()} or None,
        sentence.format,
        sentence.syntax,
        sentence.original,
    )


def load(rows: QuerySet[models.Sentence], *, syntax: bool = True, original: bool = False) -> list[Stored]:
    """In corpus order. `syntax` and `original` are the heavy columns, so they come on request."""
    heavy = ["syntax"] * syntax + ["original"] * original
    loaded = []
    for row in rows.order_by("id").values_list("id", "position", *_LIGHT, *heavy):
        pk, position, name, tweet_id, twins, document, text, tokens, offsets, meta, imported, format_name = row[:12]
        sentence = Sentence(name, document, text, tokens, offsets, meta, None, "", format_name, tweet_id == name)
        if imported:
            sentence.labels = {layer: spans_from_json(spans) for layer, spans in imported.items()}
        if syntax and row[12]:
            sentence.syntax = Syntax(**row[12])
        if original:
            sentence.original = row[-1]
        loaded.append(Stored(pk, position, twins, sentence))
    return loaded


def between(corpus: models.Corpus, start: int, stop: int) -> QuerySet[models.Sentence]:
    return models.Sentence.objects.filter(corpus=corpus, position__gte=start, position__lt=min(stop, corpus.size))


def batches(
    corpus: models.Corpus, start: int = 0, stop: int | None = None, *, syntax: bool = True, original: bool = False
) -> Iterator[list[Stored]]:
    stop = corpus.size if stop is None else stop
    for first in range(start, stop, BATCH):
        if batch := load(between(corpus, first, min(first + BATCH, stop)), syntax=syntax, original=original):
            yield batch


def lock(sentences: Sequence[Stored]) -> None:
    """Hold the sentences until the transaction ends. Whoever changes their decisions or items does this first."""
    rows = models.Sentence.objects.filter(id__in=[stored.id for stored in sentences])
    list(rows.select_for_update(no_key=True).order_by("id").values_list("id"))


def lock_with_twins(corpus: models.Corpus, sentence_ids: Collection[int], layer: str) -> list[Stored]:
    """Lock and load sentences, and the tweets that share their answers."""
    rows = models.Sentence.objects.filter(id__in=sentence_ids)
    if LAYERS[layer].source_kind == TWEETS:
        twins = models.Sentence.objects.filter(fingerprint__in=list(rows.values_list("fingerprint", flat=True)))
        rows = twins.filter(corpus=corpus, source__ready=True)
    return load(rows.select_for_update(no_key=True, of=("self",)))


def ids_at(corpus: models.Corpus, positions: Collection[int]) -> dict[int, int]:
    """Position -> sentence id."""
    if beyond := [position for position in positions if not 0 <= position < corpus.size]:
        raise GoldsiftError(f"There is no sentence at position {beyond[0]}; the corpus has {corpus.size:,}.")
    return dict(models.Sentence.objects.filter(corpus=corpus, position__in=positions).values_list("position", "id"))
