"""Counts and progress, read from the tallies."""

from collections import Counter
from statistics import median
from typing import Any

from django.db.models import Sum

from annotator import signals
from annotator.layers.base import ORIGINS
from annotator.layers.catalogue import LAYERS
from annotator.layers.options import current_values
from annotator.layers.phrasal_verbs.rules import ROWS, rule_table
from annotator.models import Corpus, Item, Label
from annotator.reports.estimates import MARGIN, Sample
from annotator.services import tallies
from annotator.text.sentence import PHRASAL_VERBS

Summary = dict[str, Any]


def summary(corpus: Corpus, margin: float = MARGIN) -> Summary:
    """What `status --json` prints. A layer appears once the corpus has text for it."""
    kinds = Counter[str]()
    for kind, size in corpus.sources.values_list("kind").annotate(Sum("size")).order_by():
        kinds[kind] = size
    instances, sentences, items = (tallies.read(corpus, topic) for topic in ("instances", "sentences", "items"))
    layers = {}
    for name, layer in LAYERS.items():
        if kinds[layer.source_kind]:
            of_layer = [(key[1:], count) for key, count in instances.items() if key[0] == name]
            layers[name] = {
                "title": layer.title,
                "sentences": kinds[layer.source_kind],
                **_decisions(of_layer),
                "read_in_full": {origin: sentences[name, origin] for origin in ORIGINS},
                "unread": sentences[name, ""],
                "queue": _queue(corpus, name, items),
                "estimate": Sample(corpus, name).report(margin),
            }
            if name == PHRASAL_VERBS:
                layers[name]["rules"] = [
                    {"rule": number, "verdict": verdict, **_decisions([row for row in of_layer if row[0][0] == number])}
                    | {key: getattr(ROWS[number], key) for key in ("direct", "adjacent", "label")}
                    for number, verdict in rule_table(corpus.settings).items()
                ]
    signals.summarised.send(Corpus, corpus=corpus, layers=layers)
    return {
        "corpus": corpus.name,
        "sentences": corpus.size,
        "candidates": corpus.candidates.filter(retired=False).count(),
        "triage_pending": corpus.triaged_revision < corpus.revision,
        "settings": current_values(corpus.settings),
        "layers": layers,
    }


def _decisions(rows: list[tuple[tuple[Any, ...], int]]) -> Summary:
    by_origin, by_decision = Counter[str](), Counter[bool | None]()
    for (_, origin, decision), count in rows:
        by_origin[origin] += count
        by_decision[decision] += count
    return {
        "instances": by_decision.total(),
        "positive": by_decision[True],
        "negative": by_decision[False],
        "undecided": by_decision[None],
        "by_origin": {origin: by_origin[origin] for origin in ORIGINS},
    }


def _queue(corpus: Corpus, layer: str, items: Counter[tuple[Any, ...]]) -> Summary:
    waiting, done = items[layer, Item.QUEUE, Item.OPEN], items[layer, Item.QUEUE, Item.DONE]
    settings = corpus.settings
    pace = seconds_an_answer(corpus, layer) if done else None
    votes = 1 + (settings.votes - 1) * settings.overlap
    return {
        "open": waiting,
        "done": done,
        "disputed": sum(items[layer, purpose, Item.DISPUTED] for purpose in Item.PURPOSES),
        "seconds_left": None if pace is None else round(pace * waiting * votes),
    }


def seconds_an_answer(corpus: Corpus, layer: str) -> float | None:
    """The median of up to 100 timed answers."""
    timed = Label.objects.filter(
        item__corpus=corpus, item__layer=layer, item__purpose=Item.QUEUE, item__state=Item.DONE
    )
    seconds = timed.exclude(seconds=None).order_by("-item__rank", "-item_id").values_list("seconds", flat=True)[:100]
    return median(seconds) if seconds else None  # type: ignore[type-var]


def open_items(corpus: Corpus, layer: str) -> dict[str, int]:
    """By purpose. Spot checks are drawn on demand, so every automatic decision counts as one."""
    items = tallies.read(corpus, "items")
    checkable = Sample(corpus, layer).automatic - items[layer, Item.SPOT_CHECKS, Item.DISPUTED]
    return {
        Item.QUEUE: items[layer, Item.QUEUE, Item.OPEN],
        Item.SPOT_CHECKS: max(checkable, items[layer, Item.SPOT_CHECKS, Item.OPEN]),
    }
