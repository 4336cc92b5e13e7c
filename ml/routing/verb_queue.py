"""Bringing the queue of phrasal verbs in line with the model: order, suggestions, and the questions that it adds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from math import prod
from typing import Any

import numpy as np
from django.utils import timezone

from annotator.jobs.runner import Run
from annotator.layers.phrasal_verbs.rules import ROWS, default_tag
from annotator.models import Corpus, Item
from annotator.models.bulk import insert_rows, update_rows
from annotator.services.tallies import count_item
from annotator.text.sentence import PHRASAL_VERBS, Span, Tokens, span_as_json
from ml.routing.order import LAST_USEFUL_RANK, STARTED_RANK
from ml.routing.verbs import NO_QUESTION, Opinion
from ml.routing.writing import Writing, in_batches, writing

REASON = "model"
OFFERED = 300
"""So many of the best questions always have an open item. One that routing added stays while it is in twice as many."""

Place = tuple[int, Tokens]
"""An instance's sentence id and tokens."""

_ADVICE = ("rank", "suggestion", "confidence")
_NEW = ("corpus", "sentence", "layer", "purpose", "reason", "options", "whole", "state", *_ADVICE)


@dataclass(slots=True)
class _Stored:
    """As much of an Item as routing needs."""

    id: int
    sentence_id: int
    options: list[list[int]]
    state: str
    reason: str
    reopened: bool
    version: int
    held_until: datetime | None
    rank: float
    suggestion: Any


@dataclass
class _Edits:
    """To one sentence's items."""

    new: list[tuple[Any, ...]] = field(default_factory=list)
    advice: list[tuple[Any, ...]] = field(default_factory=list)
    moves: list[tuple[int, str, str]] = field(default_factory=list)  # id, from, to


def update_queue(run: Run, places: Sequence[Place], opinion: Opinion, head: int) -> None:
    """`places` has an entry for each of the opinion's instances, in reading order."""
    corpus, now, edits = run.corpus, timezone.now(), defaultdict[int, _Edits](_Edits)
    index_of = {place: index for index, place in enumerate(places)}
    questions, items, spare = _questions(corpus, (places[0][0], places[-1][0]), index_of)
    ranks = opinion.ranks(questions, head)
    best = [n for n in np.argsort(ranks, kind="stable")[: 2 * OFFERED].tolist() if ranks[n] <= LAST_USEFUL_RANK]
    wanted, kept, scheme = set(best[:OFFERED]), set(best), corpus.settings.scheme
    probabilities, doubts, rules = opinion.probabilities.tolist(), opinion.doubts.tolist(), opinion.rules.tolist()

    def advice(rank: float, members: list[int]) -> tuple[float, list[dict[str, Any]], float]:
        marked = [index for index in members if probabilities[index] >= 0.5]
        spans = [Span(places[index][1], default_tag(scheme, ROWS[rules[index]].label)) for index in marked]
        return float(rank), list(map(span_as_json, spans)), prod(1 - doubts[index] for index in members)

    for item in spare:
        edits[item.sentence_id].moves.append((item.id, Item.OPEN, Item.WITHDRAWN))
    for number in sorted(wanted - items.keys()):
        sentence_id, tokens = places[number]
        asked = corpus.id, sentence_id, PHRASAL_VERBS, Item.QUEUE, REASON, [tokens], False, Item.OPEN
        edits[sentence_id].new.append((*asked, *advice(ranks[number], [number])))
    for number, (item, members) in items.items():
        started = item.state == Item.OPEN and bool(item.version)
        if item.state == Item.WITHDRAWN:
            if number not in wanted:
                continue
            edits[item.sentence_id].moves.append((item.id, Item.WITHDRAWN, Item.OPEN))
        elif item.reason == REASON and number not in kept and not started and (item.held_until or now) <= now:
            edits[item.sentence_id].moves.append((item.id, Item.OPEN, Item.WITHDRAWN))
            continue
        given = advice(STARTED_RANK if started else ranks[number], members)
        if given[:2] != (item.rank, item.suggestion):
            edits[item.sentence_id].advice.append((*given, item.id))
    for ids in in_batches(edits):
        with writing(run, ids) as batch:
            _write(batch, [edits[sentence_id] for sentence_id in ids])


def _questions(
    corpus: Corpus, sentence_range: tuple[int, int], index_of: dict[Place, int]
) -> tuple[np.ndarray, dict[int, tuple[_Stored, list[int]]], list[_Stored]]:
    """Each instance's question, the item and instances of the questions that have one, and items that repeat others.

    What reviewers have in hand is no question.
    """
    questions, items, spare, taken = np.arange(len(index_of)), {}, [], set[int]()
    rows = corpus.items.filter(
        layer=PHRASAL_VERBS, purpose=Item.QUEUE, answer__isnull=True, sentence__id__range=sentence_range
    )
    stored = [_Stored(*row) for row in rows.values_list(*_Stored.__slots__)]
    for item in sorted(stored, key=lambda item: (item.state == Item.WITHDRAWN, item.reason == REASON, item.id)):
        options = ((item.sentence_id, tuple(tokens)) for tokens in item.options)
        members = [index_of[place] for place in options if place in index_of]
        if not members or (item.state == Item.WITHDRAWN and item.reason != REASON):
            continue
        if item.reopened or item.state == Item.DISPUTED:
            questions[members] = NO_QUESTION
        elif item.reason == REASON and members[0] in taken:
            spare += [item] * (item.state == Item.OPEN)
        else:
            questions[members] = members[0]
            items[members[0]] = item, members
        taken.update(members)
    return questions, items, spare


def _write(batch: Writing, edits: list[_Edits]) -> None:
    new, moves = [row for each in edits for row in each.new], [move for each in edits for move in each.moves]
    insert_rows(Item, _NEW, new)
    update_rows(Item, _ADVICE, [row for each in edits for row in each.advice])
    states = dict(Item.objects.filter(id__in=[move[0] for move in moves]).values_list("id", "state"))
    moves = [move for move in moves if states.get(move[0]) == move[1]]  # the others were answered meanwhile
    update_rows(Item, ["state"], [(after, pk) for pk, _, after in moves])
    for before, after in [(None, Item.OPEN)] * len(new) + [move[1:] for move in moves]:
        count_item(batch.changes, PHRASAL_VERBS, Item.QUEUE, before, after)
    # A spot check or a ruling may have decided an instance since it was read. Settling withdraws its question.
    opened = [row[1] for row in new] + list(
        Item.objects.filter(id__in=[pk for pk, _, to in moves if to == Item.OPEN]).values_list("sentence_id", flat=True)
    )
    batch.settle(PHRASAL_VERBS, opened)
