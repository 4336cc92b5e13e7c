"""An item's answers side by side, and everything that happened to it."""

from typing import Any

from django.db.models import QuerySet

from annotator.models import Corpus, Item, Label
from annotator.services.reviewing import versions
from annotator.services.voting import ballots


def disputed(corpus: Corpus, layer: str) -> QuerySet[Item]:
    return corpus.items.filter(layer=layer, purpose__in=Item.PURPOSES, state=Item.DISPUTED).order_by("id")


def item_history(item: Item) -> dict[str, Any]:
    labels = list(item.labels.select_related("user").order_by("id"))
    undone = {label.undoes_id for label in labels}
    return {
        "id": item.id,
        "layer": item.layer,
        "purpose": item.purpose,
        "state": item.state,
        "options": item.options,
        "whole": item.whole,
        "answer": item.answer,
        "origin": item.origin,
        "version": versions([item.sentence_id], item.layer)[item.sentence_id],
        "votes": [_event(label, False) for label in ballots(labels).values()],
        "history": [_event(label, label.id in undone) for label in labels],
    }


def _event(label: Label, undone: bool) -> dict[str, Any]:
    return {
        "user": label.user.username,
        "kind": label.kind,
        "spans": label.spans,
        "comment": label.comment,
        "created": label.created,
        "undone": undone,
    }
