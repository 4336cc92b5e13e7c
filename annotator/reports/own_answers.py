"""What a person has answered lately, for them to look over and change."""

from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User

from annotator.models import Corpus, Item, Label
from annotator.reports.items import present
from annotator.services.voting import ballots, standing

MOST_ANSWERS = 30


def recent_answers(corpus: Corpus, user: User, layer: str) -> list[dict[str, Any]]:
    """The person's answers and flags that still count, latest first. Nothing of anyone else's is in them."""
    given = Label.objects.filter(
        user=user, item__corpus=corpus, item__layer=layer, kind__in=[Label.ANSWER, Label.FLAG], undone_by=None
    )
    item_ids = set(given.order_by("-id").values_list("item_id", flat=True)[: 2 * MOST_ANSWERS])
    histories = defaultdict(list)
    for label in Label.objects.filter(item_id__in=item_ids).order_by("id"):
        histories[label.item_id].append(label)
    mine = [ballot for history in histories.values() if (ballot := ballots(history).get(user.id))]
    latest = sorted(mine, key=lambda label: -label.id)[:MOST_ANSWERS]
    items = Item.objects.in_bulk(item_ids)
    return [
        {
            "item": shown,
            "key": label.key,
            "spans": label.spans,
            "flag": label.kind == Label.FLAG,
            "comment": label.comment,
            "ruled": any(other.kind == Label.RULING for other in standing(histories[label.item_id])),
        }
        for label, shown in zip(latest, present(corpus, [items[label.item_id] for label in latest]), strict=True)
    ]
