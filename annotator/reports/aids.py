"""Help with an item: decided uses of its verbs, and what the dictionary knows of its words."""

from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, When

from annotator.layers.base import RULE, TRUSTED
from annotator.models import Instance, Item
from annotator.reports.items import present

EXAMPLES_A_SIDE = 4
MOST_PHRASES = 5
_LONGEST_WORD = 40  # a longer token gets no normal forms


def examples(item: Item) -> list[dict[str, Any]]:
    """A few positive and negative uses of each option's phrase, people's decisions before the rules'.

    Spot checks and gold questions get none. Nor is any sentence shown that is still being asked or is a gold question.
    """
    if item.purpose in (Item.SPOT_CHECKS, Item.GOLD):
        return []
    [shown] = present(item.corpus, [item])
    asked = Item.objects.filter(
        Q(state__in=[Item.OPEN, Item.DISPUTED]) | Q(purpose=Item.GOLD), sentence=OuterRef("sentence_id")
    )
    decided = (
        item.corpus.instances.filter(Q(origin__in=TRUSTED) | Q(origin=RULE, decision=True), layer=item.layer)
        .filter(~Exists(asked))
        .exclude(sentence__text=shown["sentence"]["text"])
        .select_related("sentence")
        .order_by(Case(When(origin=RULE, then=1), default=0), "-id")
    )
    phrases = list(dict.fromkeys(option["phrase"] for option in shown["options"]))[:MOST_PHRASES]
    return [
        _example(instance)
        for phrase in phrases
        for decision in (True, False)
        for instance in decided.filter(phrase=phrase, decision=decision)[:EXAMPLES_A_SIDE]
    ]


def _example(instance: Instance) -> dict[str, Any]:
    fields = {name: getattr(instance, name) for name in ("phrase", "tokens", "tag", "decision", "origin")}
    return fields | {"sentence": {"tokens": instance.sentence.tokens, "offsets": instance.sentence.offsets}}


def words(item: Item) -> list[dict[str, Any]]:
    """For each token: its class while it is unmarked, and its likely normal forms. A spot check gets no classes."""
    from annotator.layers.nonstandard.dictionary import is_word, word_classes
    from annotator.layers.nonstandard.normalisers import normal_forms

    tokens = item.sentence.tokens
    return [
        {
            "word_class": None if item.purpose == Item.SPOT_CHECKS else word_class,
            "is_word": is_word(token),
            "normal_forms": normal_forms(token) if len(token) <= _LONGEST_WORD and _is_spelt(token) else [],
        }
        for token, word_class in zip(tokens, word_classes(tokens, [], item.corpus.settings), strict=True)
    ]


def _is_spelt(token: str) -> bool:
    """Numbers count, because "2" may stand for "to"."""
    return token.lstrip("'’")[:1].isalnum()
