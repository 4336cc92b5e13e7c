"""Storing what people say about an item, and passing it on to the decisions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from annotator.errors import Conflict, GoldsiftError
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Item, Label, Lease
from annotator.models.bulk import update_rows
from annotator.models.prepared import prepared
from annotator.services import tallies
from annotator.services.queue import LEASE, held_until
from annotator.services.sentences import Stored, lock_with_twins
from annotator.services.settling import settle
from annotator.services.voting import ballots, outcome, votes_wanted
from annotator.text.sentence import Span, span_as_json


@dataclass
class Editing:
    """An item under lock, with its history."""

    item: Item
    sentences: list[Stored]
    labels: list[Label]
    leases: dict[int, Lease]  # by user id

    def add(self, user: User, key: UUID, kind: str, spans: Sequence[Span] = (), **fields: Any) -> Label:
        lease = self.leases.get(user.id)
        checked = LAYERS[self.item.layer].check(spans, self.sentences[0].sentence, self.item.corpus.settings)
        label = Label.objects.create(
            item=self.item,
            user=user,
            key=key,
            kind=kind,
            spans=[span_as_json(span) for span in checked],
            suggestion=lease.suggestion if lease and kind == Label.ANSWER else None,
            **fields,
        )
        self.labels.append(label)
        return label


@prepared
def _locked_items(item_id: int) -> QuerySet[Item]:
    return Item.objects.select_for_update(no_key=True).filter(id=item_id)


@prepared
def _labels(item_id: int) -> QuerySet[Label]:
    return Label.objects.filter(item_id=item_id).order_by("id")


@prepared
def _leases(item_id: int) -> QuerySet[Lease]:
    return Lease.objects.filter(item_id=item_id)


@contextmanager
def editing(stale: Item) -> Iterator[Editing]:
    """Lock an item for adding labels. On leaving, its state and the decisions follow from all of them."""
    with transaction.atomic():
        sentences = lock_with_twins(stale.corpus, [stale.sentence_id], stale.layer)
        if not (items := _locked_items(stale.id)):
            raise Http404("This item has just been deleted with its file.")
        item = items[0]
        item.corpus = Corpus.fresh(item.corpus_id)
        edit = Editing(item, sentences, _labels(item.id), {lease.user_id: lease for lease in _leases(item.id)})
        yield edit
        _conclude(edit)


def submit(
    *,
    item: Item,
    user: User,
    key: UUID,
    spans: Sequence[Span] = (),
    flag: bool = False,
    undo: UUID | None = None,
    comment: str = "",
    seconds: float | None = None,
) -> tuple[Label, bool]:
    """Store an answer, a flag or an undo, however late it comes. Returns the label and whether it is new."""
    try:
        with editing(item) as edit:
            mine = {label.key: label for label in edit.labels if label.user_id == user.id}
            if key in mine:
                return mine[key], False
            if undo is None:
                kind = Label.FLAG if flag else Label.ANSWER
                return edit.add(user, key, kind, spans, comment=comment, seconds=seconds), True
            if undo not in mine or mine[undo].kind not in (Label.ANSWER, Label.FLAG):
                raise GoldsiftError(f"You have no answer with the key {undo} on this item.")
            if done := [label for label in edit.labels if label.undoes_id == mine[undo].id]:
                return done[0], False
            return edit.add(user, key, Label.UNDO, undoes=mine[undo]), True
    except IntegrityError as error:
        if Label.objects.filter(key=key).exists():
            raise Conflict(f"The key {key} belongs to another label. Make a new key for each answer.") from error
        raise


def _conclude(edit: Editing) -> None:
    item, corpus = edit.item, edit.item.corpus
    wanted = votes_wanted(item, corpus.settings)
    _follow_ballots(edit)
    if item.purpose == Item.GOLD:  # Everyone is asked these, and nobody's answer decides anything.
        return
    result = outcome(edit.labels, wanted)
    state = (
        Item.WITHDRAWN
        if (item.state, result.state) == (Item.WITHDRAWN, Item.OPEN) and not result.reopened
        else result.state
    )
    changed = {
        **result._asdict(),
        "state": state,
        "votes": None if result.state == Item.OPEN else wanted,
        "version": edit.labels[-1].id if edit.labels else 0,
        "held_until": held_until(edit.leases.values(), wanted) if state == Item.OPEN else None,
    }
    update_rows(Item, list(changed), [(*changed.values(), item.id)])
    changes = settle(corpus, edit.sentences, layer=LAYERS[item.layer])
    tallies.count_item(changes, item.layer, item.purpose, item.state, state)
    tallies.apply(corpus, changes)


def _follow_ballots(edit: Editing) -> None:
    """A lease is answered while its holder has a vote on the item. When that vote goes, the item is theirs again."""
    voters = ballots(edit.labels)
    for user_id in voters.keys() - edit.leases.keys():
        edit.leases[user_id] = Lease.objects.create(
            item=edit.item, user_id=user_id, state=Lease.ANSWERED, expires=timezone.now()
        )
    for user_id, lease in edit.leases.items():
        if user_id in voters and lease.state != Lease.ANSWERED:
            lease.state = Lease.ANSWERED
            update_rows(Lease, ["state"], [(lease.state, lease.id)])
        elif user_id not in voters and lease.state == Lease.ANSWERED:
            lease.state, lease.expires = Lease.HELD, timezone.now() + LEASE
            lease.save(update_fields=["state", "expires"])
