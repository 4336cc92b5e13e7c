"""Lending items to people, so that no two get the same vote."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Item, Lease, Sentence
from annotator.models.bulk import update_rows
from annotator.services.gold import mix_in_gold
from annotator.services.voting import votes_wanted
from annotator.text.sentence import span_as_json

LEASE = timedelta(minutes=15)


def held_until(leases: Iterable[Lease], wanted: int) -> datetime | None:
    """When the item next has a vote to give away; None if it has one now."""
    now, ends = timezone.now(), []
    for lease in leases:
        if lease.state == Lease.ANSWERED:
            wanted -= 1
        elif lease.state == Lease.HELD and lease.expires > now:
            ends.append(lease.expires)
    return sorted(ends)[-wanted] if len(ends) >= wanted > 0 else None


def lease_items(
    *, corpus: Corpus, user: User, layer: str, count: int, purpose: str = Item.QUEUE, have: Collection[int] = ()
) -> list[Lease]:
    """The caller's own live leases first, then the most useful free items. `have` are renewed but not sent again."""
    now, purposes = timezone.now(), (purpose, Item.GOLD) if purpose == Item.QUEUE else (purpose,)
    with transaction.atomic():
        live = Lease.objects.filter(user=user, state=Lease.HELD, expires__gt=now).values("item_id")
        mine = [
            item
            for item in _locked(Item.objects.filter(id__in=live))
            if (item.corpus_id, item.layer, item.state) == (corpus.id, layer, Item.OPEN) and item.purpose in purposes
        ]
        mine.sort(key=lambda item: (item.rank, item.id))
        serve = [item for item in mine if item.id not in have][:count]
        if len(serve) < count:
            taken = Lease.objects.filter(~Q(state=Lease.HELD) | Q(expires__gt=now), item=OuterRef("id"), user=user)
            free = corpus.items.filter(
                Q(held_until=None) | Q(held_until__lte=now),
                ~Exists(taken),
                layer=layer,
                purpose=purpose,
                state=Item.OPEN,
            )
            fresh = list(_locked(free.exclude(id__in=have).order_by("rank", "id"))[: count - len(serve)])
            serve += mix_in_gold(corpus, user, fresh) if purpose == Item.QUEUE else fresh
        leases = _hold(corpus, user, serve + [item for item in mine if item.id in have])[: len(serve)]
    _suggest(corpus, leases)
    return leases


def give_back(*, corpus: Corpus, user: User, item_ids: Collection[int], skip: bool) -> None:
    """Free items for others. A skipped one is not offered to this person again until they `unskip`."""
    with transaction.atomic():
        rows = Item.objects.filter(id__in=item_ids).select_for_update(no_key=True).order_by("id")
        items = [item for item in rows if item.corpus_id == corpus.id]
        Lease.objects.filter(item__in=items, user=user, state=Lease.HELD).update(
            state=Lease.SKIPPED if skip else Lease.HELD, expires=timezone.now()
        )
        _update_holds(corpus, items)


def skipped(*, corpus: Corpus, user: User, layer: str) -> QuerySet[Lease]:
    return Lease.objects.filter(
        user=user, state=Lease.SKIPPED, item__corpus=corpus, item__layer=layer, item__state=Item.OPEN
    )


def unskip(*, corpus: Corpus, user: User, layer: str) -> None:
    skipped(corpus=corpus, user=user, layer=layer).update(state=Lease.HELD)


def _locked(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.select_for_update(skip_locked=True, no_key=True)


def _hold(corpus: Corpus, user: User, items: list[Item]) -> list[Lease]:
    expires = timezone.now() + LEASE
    leases = [Lease(item=item, user=user, expires=expires) for item in items]
    Lease.objects.bulk_create(leases, update_conflicts=True, unique_fields=["item", "user"], update_fields=["expires"])
    _update_holds(corpus, items)
    return leases


def _update_holds(corpus: Corpus, items: list[Item]) -> None:
    leases, by_end, settings = defaultdict(list), defaultdict(list), corpus.settings
    for lease in Lease.objects.filter(item_id__in=[item.id for item in items]).defer("suggestion"):
        leases[lease.item_id].append(lease)
    for item in items:
        by_end[held_until(leases[item.id], votes_wanted(item, settings))].append(item.id)
    for end, ids in by_end.items():
        Item.objects.filter(id__in=ids).update(held_until=end)


def _suggest(corpus: Corpus, leases: list[Lease]) -> None:
    """Note on each lease what its holder is shown: the model's spans, else the layer's first guess."""
    leases = [lease for lease in leases if lease.item.purpose != Item.SPOT_CHECKS]
    unscored = [lease.item.sentence_id for lease in leases if lease.item.suggestion is None and lease.item.whole]
    tokens = dict(Sentence.objects.filter(id__in=unscored).values_list("id", "tokens"))
    for lease in leases:
        item = lease.item
        lease.suggestion = item.suggestion
        if item.suggestion is None and item.whole:
            guess = LAYERS[item.layer].suggest(tokens[item.sentence_id], corpus.settings)
            lease.suggestion = None if guess is None else [span_as_json(span) for span in guess]
    if shown := [(lease.suggestion, lease.id) for lease in leases if lease.suggestion is not None]:
        with transaction.atomic():
            update_rows(Lease, ["suggestion"], shown)
