"""Sentences on their way into and out of the database."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator import models
from annotator.errors import Conflict, GoldsiftError
from annotator.layers.base import TREEBANK, TWEETS
from annotator.layers.catalogue import LAYERS
from annotator.models.prepared import prepared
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


def _columns(rows: QuerySet[models.Sentence], *heavy: str) -> QuerySet[Any]:
    return rows.order_by("id").values_list("id", "position", *_LIGHT, *heavy)


def _stored(rows: Iterable[Sequence[Any]], syntax: bool = True, original: bool = False) -> list[Stored]:
    loaded = []
    for row in rows:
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


def load(rows: QuerySet[models.Sentence], *, syntax: bool = True, original: bool = False) -> list[Stored]:
    """In corpus order. `syntax` and `original` are the heavy columns, so they come on request."""
    return _stored(_columns(rows, *["syntax"] * syntax, *["original"] * original), syntax, original)


@prepared
def _light_rows_of(ids: Collection[int]) -> QuerySet[Any]:
    return _columns(models.Sentence.objects.filter(id__in=ids))


@prepared
def _rows_of(ids: Collection[int]) -> QuerySet[Any]:
    return _columns(models.Sentence.objects.filter(id__in=ids), "syntax")


def by_id(ids: Collection[int], *, syntax: bool = True) -> list[Stored]:
    """In corpus order."""
    return _stored((_rows_of if syntax else _light_rows_of)(ids), syntax)


def between(corpus: models.Corpus, start: int, stop: int) -> QuerySet[models.Sentence]:
    return models.Sentence.objects.filter(corpus=corpus, position__gte=start, position__lt=min(stop, corpus.size))


def batches(
    corpus: models.Corpus, start: int = 0, stop: int | None = None, *, syntax: bool = True, original: bool = False
) -> Iterator[list[Stored]]:
    """A deletion moves positions, so it stops the reading, which would otherwise pass over sentences."""
    stop = corpus.size if stop is None else stop
    refuse_while_deleting(corpus)
    unmoved = models.Corpus.objects.filter(id=corpus.id, deletions=corpus.deletions)
    for first in range(start, stop, BATCH):
        if batch := load(between(corpus, first, min(first + BATCH, stop)), syntax=syntax, original=original):
            yield batch
        if not unmoved.exists():
            raise Conflict("A file was deleted while the corpus was being read. Try again.")


def refuse_while_deleting(corpus: models.Corpus) -> None:
    if name := corpus.sources.filter(leaving=True).values_list("name", flat=True).first():
        raise Conflict(f"{name} is being deleted. Try again once that job is done, or retry it if it has failed.")


def lock(sentences: Sequence[Stored]) -> None:
    """Hold the sentences until the transaction ends. Whoever changes their decisions or items does this first."""
    lock_ids([stored.id for stored in sentences])


def lock_ids(sentence_ids: Collection[int]) -> None:
    rows = models.Sentence.objects.filter(id__in=sentence_ids)
    list(rows.select_for_update(no_key=True).order_by("id").values_list("id"))


@prepared
def _locked_rows(ids: Collection[int]) -> QuerySet[Any]:
    return _columns(models.Sentence.objects.filter(id__in=ids).select_for_update(no_key=True), "syntax")


@prepared
def _twin_ids(corpus_id: int, ids: Collection[int]) -> QuerySet[Any]:
    fingerprints = models.Sentence.objects.filter(id__in=ids).values("fingerprint")
    twins = models.Sentence.objects.filter(fingerprint__in=fingerprints, corpus=corpus_id, source__ready=True)
    return twins.values_list("id")


def lock_with_twins(corpus: models.Corpus, sentence_ids: Collection[int], layer: str) -> list[Stored]:
    """Lock and load sentences, and the tweets that share their answers."""
    if LAYERS[layer].source_kind == TWEETS:
        sentence_ids = [pk for (pk,) in _twin_ids(corpus.id, sentence_ids)]
    return _stored(_locked_rows(sentence_ids))


def ids_at(corpus: models.Corpus, positions: Collection[int]) -> dict[int, int]:
    """Position -> sentence id."""
    refuse_while_deleting(corpus)
    if beyond := [position for position in positions if not 0 <= position < corpus.size]:
        raise GoldsiftError(f"There is no sentence at position {beyond[0]}; the corpus has {corpus.size:,}.")
    return dict(models.Sentence.objects.filter(corpus=corpus, position__in=positions).values_list("position", "id"))
