"""What reviewers do: rule, send back, reopen, and decide many at once.

Each action names the `version` of the sentence that the reviewer saw, and is refused if a label has come in since.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from django.contrib.auth.models import User
from django.db import transaction

from annotator.errors import Conflict, GoldsiftError
from annotator.layers.base import REST, Layer
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Instance, Item, Label, Sentence
from annotator.models.bulk import update_rows
from annotator.services import tallies
from annotator.services.labelling import editing
from annotator.services.sentences import Stored, lock_with_twins
from annotator.services.settling import settle
from annotator.services.voting import Outcome, outcome
from annotator.text.sentence import PHRASAL_VERBS, Span, Tokens, span_as_json

FIRST = -1e9
"""The rank of what a reviewer sends back."""
_DELETION = 10**12
"""Beyond any label's id. After a deletion, a position that the reviewer saw may name another sentence."""


class Ruling(NamedTuple):
    """On some of a sentence's spans or, with no options, on all of it."""

    sentence_id: int
    version: int
    options: Sequence[Tokens]
    spans: Sequence[Span]


def versions(sentence_ids: Collection[int], layer: str) -> Counter[int]:
    """By sentence: the id of the latest label on any of its items, or 0, plus a step for each deletion of a file."""
    latest = Counter[int]()
    rows = Item.objects.filter(sentence_id__in=sentence_ids).values_list("sentence_id", "layer", "version")
    for sentence_id, of_layer, version in rows:
        if of_layer == layer:
            latest[sentence_id] = max(latest[sentence_id], version)
    moved = Sentence.objects.filter(id__in=sentence_ids).values_list("id", "corpus__deletions")
    latest.update({sentence_id: deletions * _DELETION for sentence_id, deletions in moved})
    return latest


def _check_unchanged(seen: Mapping[int, int], layer: str) -> None:
    current = versions(seen, layer)
    if newer := [current[sentence_id] for sentence_id, version in seen.items() if current[sentence_id] != version]:
        label = Label.objects.filter(id=newer[0]).first()
        who = label.user.username if label else "Someone"
        raise Conflict(f"{who} changed this while you were looking at it, so nothing was saved. Look again.")


def act_on_item(
    *, item: Item, user: User, kind: str, version: int, spans: Sequence[Span] = (), comment: str = ""
) -> None:
    """Rule on an item, or reopen it for the people who answered it."""
    if item.purpose == Item.GOLD or (kind == Label.REOPEN and item.purpose == Item.REVIEW):
        raise GoldsiftError("This item is in nobody's queue. Change the decision on its sentence's page.")
    with editing(item) as edit:
        _check_unchanged({item.sentence_id: version}, item.layer)
        edit.add(user, uuid4(), kind, spans, comment=comment)
        if kind == Label.REOPEN:
            Item.objects.filter(id=item.id).update(rank=FIRST)


@transaction.atomic
def reopen(
    *, corpus: Corpus, user: User, layer: Layer, sentence_id: int, tokens: Tokens, version: int, comment: str = ""
) -> Item:
    """Put any decision before the annotators. It is undecided until they answer. Tweets are reopened whole."""
    _lock(corpus, [sentence_id], layer)
    tokens = tokens if layer.name == PHRASAL_VERBS else REST
    found = Instance.objects.filter(sentence_id=sentence_id, layer=layer.name, tokens=tokens).first()
    if not found or found.decision is None or (layer.name == PHRASAL_VERBS and not tokens):
        raise GoldsiftError("There is no such decision to reopen.")
    for item in Item.objects.filter(sentence_id=sentence_id):
        asks_it = (item.layer, item.purpose) == (layer.name, Item.QUEUE) and (
            item.whole or tokens in item.option_tokens
        )
        if asks_it and (item.id == found.item_id or item.state == Item.OPEN):
            break
    else:
        item = _new_item(corpus, layer, sentence_id, Item.QUEUE, [tokens] if tokens else [])
        item.save()
    act_on_item(item=item, user=user, kind=Label.REOPEN, version=version, comment=comment)
    return item


@transaction.atomic
def rule_on_many(*, corpus: Corpus, user: User, layer: Layer, rulings: Sequence[Ruling], comment: str = "") -> UUID:
    """All or none. Returns the batch's id, which `undo_batch` takes."""
    locked = _lock(corpus, [ruling.sentence_id for ruling in rulings], layer)
    _check_unchanged({ruling.sentence_id: ruling.version for ruling in rulings}, layer.name)
    by_id, batch, settings = {stored.id: stored.sentence for stored in locked}, uuid4(), corpus.settings
    items = [_new_item(corpus, layer, r.sentence_id, Item.REVIEW, r.options) for r in rulings]
    Item.objects.bulk_create(items)
    labels = []
    for item, ruling in zip(items, rulings, strict=True):
        sentence = by_id[ruling.sentence_id]
        for tokens in ruling.options:
            layer.check([Span(tokens, layer.tags(settings)[0])], sentence, settings)
        spans = [span_as_json(span) for span in layer.check(ruling.spans, sentence, settings)]
        labels.append(
            Label(item=item, user=user, key=uuid4(), kind=Label.RULING, spans=spans, comment=comment, batch=batch)
        )
    Label.objects.bulk_create(labels)
    _conclude(corpus, layer, locked, [(label, outcome([label], 1)) for label in labels])
    return batch


@transaction.atomic
def undo_batch(*, corpus: Corpus, user: User, batch: UUID) -> int:
    """Take back a batch's rulings, but those that someone has ruled on again. Returns how many."""
    rulings = list(Label.objects.filter(batch=batch, item__corpus=corpus).select_related("item"))
    if not rulings:
        raise GoldsiftError("There is no such batch of decisions in this corpus.")
    layer = LAYERS[rulings[0].item.layer]
    locked = _lock(corpus, [label.item.sentence_id for label in rulings], layer)
    latest = set(Item.objects.filter(labels__batch=batch).values_list("version", flat=True))
    undos = [Label(item=r.item, user=user, key=uuid4(), kind=Label.UNDO, undoes=r) for r in rulings if r.id in latest]
    Label.objects.bulk_create(undos)
    _conclude(corpus, layer, locked, [(label, Outcome(Item.WITHDRAWN)) for label in undos])
    return len(undos)


def _lock(corpus: Corpus, sentence_ids: Collection[int], layer: Layer) -> list[Stored]:
    locked = [s for s in lock_with_twins(corpus, sentence_ids, layer.name) if s.kind == layer.source_kind]
    if not {stored.id for stored in locked}.issuperset(sentence_ids):
        raise GoldsiftError(f"The {layer.name} layer does not apply to all of these sentences.")
    corpus.refresh_from_db()
    return locked


def _new_item(corpus: Corpus, layer: Layer, sentence_id: int, purpose: str, options: Sequence[Tokens]) -> Item:
    """It has no state, and so is not counted, until its first label gives it one."""
    return Item(
        corpus=corpus,
        sentence_id=sentence_id,
        layer=layer.name,
        purpose=purpose,
        reason="reviewer",
        options=[sorted(set(tokens)) for tokens in options],
        whole=not options,
        state="",
    )


def _conclude(corpus: Corpus, layer: Layer, locked: list[Stored], results: list[tuple[Label, Outcome]]) -> None:
    update_rows(Item, [*Outcome._fields, "version"], [(*result, label.id, label.item_id) for label, result in results])
    changes = settle(corpus, locked, layer=layer)
    for label, result in results:
        tallies.count_item(changes, layer.name, Item.REVIEW, label.item.state, result.state)
    tallies.apply(corpus, changes)
