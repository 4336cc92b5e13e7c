"""Drawing spot checks from a corpus, and acting on a rule that they flag."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, QuerySet

from annotator.layers.base import REST, RULE, TRUSTED, Finding
from annotator.layers.phrasal_verbs.rules import ASK
from annotator.models import Corpus, Draw, Instance, Item, Job, Lease, Sentence
from annotator.reports.estimates import Sample
from annotator.sampling.design import Slot, plan
from annotator.sampling.strata import BANDS, UNREAD, Stratum, stratum_of
from annotator.services import queue, sentences, tallies
from annotator.services.corpora import configure
from annotator.services.settling import stored_findings
from annotator.text.sentence import PHRASAL_VERBS, Tokens

MOST_SENTENCES = 1000
"""In one draw."""
PROBES = 500
"""Random ids tried in one query."""
ROWS_A_PROBE = 20
"""A scan reads about this many rows in the time that one random id takes."""

_random = Random()


class Unit(NamedTuple):
    sentence_id: int
    tokens: Tokens  # REST for a whole sentence


def lease_checks(*, corpus: Corpus, user: User, layer: str, count: int, have: Collection[int] = ()) -> list[Lease]:
    """Checks that are waiting, then new ones. Drawing late keeps them true to the corpus as it stands."""
    while True:
        leases = queue.lease_items(
            corpus=corpus, user=user, layer=layer, count=count, purpose=Item.SPOT_CHECKS, have=have
        )
        if len(leases) >= count or not draw(corpus=corpus, layer=layer, count=count - len(leases)):
            return leases


def draw_sentences(*, corpus: Corpus, count: int) -> int:
    """Queue random sentences to be read in full, which shows what the lexicon misses. Returns how many."""
    return draw(corpus=corpus, layer=PHRASAL_VERBS, count=count, unread=True)


def send_to_people(*, corpus: Corpus, rule: int, user: User | None = None) -> Job | None:
    """Ask about every instance of a row that nobody has decided."""
    return configure(corpus=corpus, changes={f"rule{rule}": ASK}, user=user)


def draw(*, corpus: Corpus, layer: str, count: int, unread: bool = False, random: Random = _random) -> int:
    """Open up to `count` checks. Returns how many."""
    sample, waiting = Sample(corpus, layer), _waiting(corpus, layer)
    frame = sample.frame
    while slots := plan(frame, sample.checks, count, random, unread=unread):
        found = {
            stratum: list(islice((u for u in _members(sample, stratum, random) if u not in waiting), wanted))
            for stratum, wanted in Counter(slot.stratum for slot in slots).items()
        }
        picked = [(slot, found[slot.stratum].pop()) for slot in slots if found[slot.stratum]]
        if picked and (opened := _open(corpus, layer, picked)):
            return opened
        # Other checks hold these strata's last units, but the rest may have some.
        frame = frame._replace(sizes={stratum: n for stratum, n in frame.sizes.items() if stratum not in found})
    return 0


def _waiting(corpus: Corpus, layer: str) -> set[Unit]:
    """Units with a check that has not decided them yet."""
    items = corpus.items.filter(layer=layer, purpose=Item.SPOT_CHECKS, state__in=[Item.OPEN, Item.DISPUTED])
    rows = items.values_list("sentence_id", "whole", "options")
    return {Unit(sentence_id, REST if whole else tuple(options[0])) for sentence_id, whole, options in rows}


def _members(sample: Sample, stratum: Stratum, random: Random) -> Iterator[Unit]:
    """A stratum's units in random order."""
    corpus, last = sample.corpus, sample.corpus.last_sentence_id
    if stratum == UNREAD:
        read = Instance.objects.filter(sentence=OuterRef("id"), layer=sample.layer, tokens=REST, origin__in=TRUSTED)
        unread = Sentence.objects.filter(~Exists(read), fingerprint=None, id__lte=last)
        yield from (Unit(pk, REST) for (pk,) in _shuffled(unread, ["id"], corpus, corpus.size, random))
        return
    rows = Instance.objects.filter(layer=sample.layer, origin=stratum.origin, sentence_id__lte=last)
    rows = rows.filter(tokens=REST) if stratum.decision is None else rows.filter(decision=stratum.decision)
    if stratum.origin == RULE:
        rows = rows.filter(rule=stratum.rule)
    elif stratum.band:  # Only to narrow the search; `stratum_of` has the last word.
        ends = [1 - edge if stratum.decision is False else edge for edge in BANDS[stratum.band : stratum.band + 2]]
        rows = rows.filter(probability__range=(min(ends) - 1e-9, max(ends) + 1e-9))
    fields = ["sentence_id", *Finding._fields]
    for sentence_id, *values in _shuffled(rows, fields, corpus, sample.frame.extent, random):
        if stratum_of(finding := Finding(*values)) == stratum:
            yield Unit(sentence_id, finding.tokens)


def _shuffled(
    rows: QuerySet[Any], fields: Sequence[str], corpus: Corpus, extent: int, random: Random
) -> Iterator[Sequence[Any]]:
    """The corpus's rows in random order: by trying random ids, until a scan of `extent` rows would have cost less."""
    # Hiding the corpus's column from the planner makes it look each id up.
    by_id = rows.alias(owner=F("corpus_id") + 0).filter(owner=corpus.pk).values_list("id", *fields)
    seen: set[int] = set()

    def fetch(ids: list[int]) -> Iterator[Sequence[Any]]:
        found = {row[0]: row[1:] for row in by_id.filter(id__in=ids)}
        for pk in ids:
            if pk in found and pk not in seen:
                seen.add(pk)
                yield found[pk]

    if rounds := extent // (PROBES * ROWS_A_PROBE):
        every_id = range(1, rows.model.objects.aggregate(last=Max("id"))["last"] + 1)
        for _ in range(rounds):
            yield from fetch(random.choices(every_id, k=PROBES))
    rest = sorted(rows.filter(corpus=corpus).values_list("id", flat=True))
    random.shuffle(rest)
    for start in range(0, len(rest), sentences.BATCH // 10):
        yield from fetch(rest[start : start + sentences.BATCH // 10])


@transaction.atomic
def _open(corpus: Corpus, layer: str, picked: list[tuple[Slot, Unit]]) -> int:
    """Store the draws, except those that another request has drawn or decided meanwhile."""
    batch = sentences.by_id([unit.sentence_id for _, unit in picked], syntax=False)
    sentences.lock(batch)
    waiting, stored = _waiting(corpus, layer), stored_findings(batch, layer)
    items, draws = [], []
    for slot, unit in picked:
        findings = {tokens: finding for tokens, (_, finding) in stored[unit.sentence_id].items()}
        own = findings.get(unit.tokens, Finding(unit.tokens))
        if unit in waiting or (own.origin in TRUSTED if slot.stratum == UNREAD else stratum_of(own) != slot.stratum):
            continue
        if slot.stratum == UNREAD:
            options = marked = sorted(filter(None, findings))
        else:
            options = [unit.tokens] if unit.tokens else []
            marked = [tokens for tokens in options or findings if findings[tokens].decision]
        place = {"corpus": corpus, "layer": layer}
        asked = {"sentence_id": unit.sentence_id, "options": options, "whole": not unit.tokens}
        items.append(Item(**place, **asked, purpose=Item.SPOT_CHECKS, reason="random"))
        chosen = {"stratum": list(slot.stratum), "moment": list(slot.moment), "inclusion_probability": slot.probability}
        draws.append(Draw(**place, **chosen, item=items[-1], marked=marked, rule=own.rule))
    Item.objects.bulk_create(items)
    Draw.objects.bulk_create(draws)
    changes: tallies.Changes = Counter()
    for item in items:
        tallies.count_item(changes, layer, item.purpose, None, item.state)
    tallies.apply(corpus, changes)
    return len(items)
