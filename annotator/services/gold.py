"""Hidden gold questions: settled cases that everyone is asked, to measure each person's accuracy."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotator.errors import GoldsiftError
from annotator.layers.base import ADJUDICATED, IMPORTED, REST
from annotator.layers.phrasal_verbs.rules import questions, rule_table
from annotator.models import Corpus, Item, Lease
from annotator.services import tallies
from annotator.text.sentence import PHRASAL_VERBS, Tokens

Case = tuple[int, Sequence[Tokens]]
"""A sentence's id and the options to ask about; none for the whole sentence."""


def mix_in_gold(corpus: Corpus, user: User, items: list[Item]) -> list[Item]:
    """Swap some of the items for gold questions about sentences that this person has not seen."""
    share = corpus.settings.gold_share
    if not (places := [index for index in range(len(items)) if random.random() < share]):
        return items
    seen = Lease.objects.filter(user=user, item__sentence=OuterRef("sentence")).exclude(
        state=Lease.HELD, item__purpose=Item.GOLD, expires__lte=timezone.now()
    )
    unseen = corpus.items.filter(~Exists(seen), layer=items[0].layer, purpose=Item.GOLD, state=Item.OPEN)
    gold = dict(zip(places, unseen.order_by("?")[: len(places)], strict=False))
    return [gold.get(index, item) for index, item in enumerate(items)]


@transaction.atomic
def add_gold(corpus: Corpus, layer: str, cases: Sequence[Case], most: int | None = None) -> int:
    """Returns how many were new. Their right answers are the corpus's decisions, whatever those come to be."""
    known = {(item.sentence_id, item.option_tokens) for item in corpus.items.filter(layer=layer, purpose=Item.GOLD)}
    new = [case for case in cases if (case[0], tuple(case[1])) not in known][:most]
    changes: tallies.Changes = Counter()
    for sentence_id, options in new:
        Item.objects.create(
            corpus=corpus,
            sentence_id=sentence_id,
            layer=layer,
            purpose=Item.GOLD,
            reason="rule" if options else "whole",
            options=options,
            whole=not options,
        )
        tallies.count_item(changes, layer, Item.GOLD, None, Item.OPEN)
    tallies.apply(corpus, changes)
    return len(new)


def draw_gold(corpus: Corpus, layer: str, count: int) -> int:
    """Pick at random among the questions that a reviewer or an imported file has settled."""
    settled = corpus.instances.filter(layer=layer, origin__in=[ADJUDICATED, IMPORTED])
    cases: list[Case]
    if layer == PHRASAL_VERBS:
        table = rule_table(corpus.settings)
        verdicts: dict[int, dict[Tokens, str]] = defaultdict(dict)
        for sentence_id, tokens, rule in settled.filter(matched=True).values_list("sentence_id", "tokens", "rule"):
            verdicts[sentence_id][tokens] = table[rule or 0]
        cases = [(sentence_id, group) for sentence_id, found in verdicts.items() for group in questions(found)]
    else:
        cases = [(sentence_id, ()) for sentence_id in settled.filter(tokens=REST).values_list("sentence_id", flat=True)]
    random.shuffle(cases)
    if not (added := add_gold(corpus, layer, cases, count)):
        raise GoldsiftError("Gold questions come from a reviewer's rulings or imported labels, and none are left.")
    return added
