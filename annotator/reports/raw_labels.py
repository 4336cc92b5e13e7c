"""Everything that each person did, whether or not they are still a member."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef

from annotator.errors import GoldsiftError
from annotator.models import Corpus, Label

_BATCH = 1000
_COLUMNS = {
    "annotator": "user__username",
    "layer": "item__layer",
    "sentence": "item__sentence__position",
    "id": "item__sentence__name",
    "tokens": "item__sentence__tokens",
    "item": "item_id",
    "purpose": "item__purpose",
    "options": "item__options",
    **{name: name for name in ("kind", "spans", "suggestion", "comment", "seconds", "created", "undone")},
}


def raw_labels(corpus: Corpus, annotator: str | None = None) -> Iterator[dict[str, Any]]:
    """In the order given. An undo shows as `undone` on the label that it took back."""
    labels = Label.objects.filter(item__corpus=corpus).exclude(kind=Label.UNDO)
    if annotator and not (labels := labels.filter(user__username=annotator)).exists():
        raise GoldsiftError(f"Nobody named {annotator!r} has given a label in this corpus.")
    undone = Exists(Label.objects.filter(undoes=OuterRef("id")))
    rows = labels.annotate(undone=undone).order_by("id").values_list(*_COLUMNS.values())
    return (dict(zip(_COLUMNS, row, strict=True)) for row in rows.iterator(_BATCH))
