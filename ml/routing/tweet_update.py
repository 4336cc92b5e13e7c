"""Updating a tweet layer: a detector learns from every answer, and reads the tweets that are still open."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from annotator.jobs.runner import Run
from annotator.models import Item, Sentence
from annotator.models.bulk import update_rows
from annotator.services import sentences, tallies
from annotator.text.sentence import span_as_json
from ml.detectors.catalogue import load_detector, save_detector
from ml.routing.order import STARTED_RANK, ranks
from ml.routing.tweets import SHORTLIST, Reader, expected_f, learn, reader, tweet_ranks
from ml.routing.writing import REVISING, Overtaken, in_batches, writing
from ml.training.material import Material
from ml.training.suggesting import PART, is_adaptive
from ml.training.versions import draft_folder

MOVED = 0.02
"""A suggestion stays as it is stored while its spans are the same and its confidence has moved by less."""


class _Risky(NamedTuple):
    risk: float
    item_id: int
    sentence_id: int
    tokens: list[str]


def update_tweets(run: Run, material: Material) -> float:
    """Returns the model's estimate of F."""
    corpus, layer = run.corpus, material.layer
    run.progress(0, "Learning from the answers")
    detector = learn(layer, list(material.examples.values()), material.context)
    with draft_folder(corpus) as folder:
        if detector:
            save_detector(detector, folder)
        shared = {"layer": layer, "folder": detector and str(folder)}
        parts = run.share(revise_part, [shared | {"start": start} for start in range(0, corpus.size, PART)], REVISING)
    if None in parts:
        raise Overtaken
    shortlist = _riskiest(_Risky(*each) for _, risky in parts for each in risky)
    ranked = tweet_ranks([each.tokens for each in shortlist], [each.risk for each in shortlist]).tolist()
    with writing(run, [each.sentence_id for each in shortlist]):
        update_rows(Item, ["rank"], [(rank, each.item_id) for rank, each in zip(ranked, shortlist, strict=True)])
    marked = sum(count for key, count in tallies.read(corpus, "instances").items() if key[0] == layer and key[3])
    return expected_f(marked, sum(risk for risk, _ in parts))


def revise_part(run: Run, layer: str, folder: str | None, start: int) -> None:
    """The result is the part's expected errors and its riskiest tweets, or None if the update was overtaken."""
    corpus, total, shortlist = run.corpus, 0.0, list[_Risky]()
    if not is_adaptive(corpus):
        return
    read = reader(layer, load_detector(folder) if folder else None, corpus.settings)
    with suppress(Overtaken):
        for ids in in_batches(sentences.between(corpus, start, start + PART).values_list("id", flat=True)):
            risk, untouched = _revise(run, layer, read, ids)
            total, shortlist = total + risk, _riskiest(shortlist + untouched)
        run.result = total, shortlist


def _riskiest(tweets: Iterable[_Risky]) -> list[_Risky]:
    return heapq.nlargest(SHORTLIST, tweets, key=lambda tweet: tweet.risk)


def _revise(run: Run, layer: str, read: Reader, sentence_ids: list[int]) -> tuple[float, list[_Risky]]:
    """Returns the expected errors in the tweets that are open, and those that nobody has voted on."""
    waiting = Item.objects.filter(
        sentence_id__in=sentence_ids, layer=layer, purpose=Item.QUEUE, state=Item.OPEN, reopened=False
    )
    fields = "id", "sentence_id", "version", "rank", "suggestion", "confidence"
    items = {row.sentence_id: row for row in waiting.values_list(*fields, named=True)}
    if not items:
        return 0.0, []
    tweets = sentences.by_id(items, syntax=False)
    twins: dict[int | None, list[int]] = defaultdict(list)  # identical tweets share an item
    for pk, fingerprint, corpus_id in Sentence.objects.filter(
        fingerprint__in=[tweet.fingerprint for tweet in tweets], id__lte=run.corpus.last_sentence_id
    ).values_list("id", "fingerprint", "corpus_id"):
        twins[fingerprint] += [pk] * (corpus_id == run.corpus.id)
    predictions = read([tweet.sentence for tweet in tweets])
    risks = [float(each.risk) * len(twins[tweet.fingerprint]) for tweet, each in zip(tweets, predictions, strict=True)]

    new_ranks, suggestions, turned, untouched = [], [], [], []
    for tweet, prediction, risk, rank in zip(tweets, predictions, risks, ranks(np.array(risks)).tolist(), strict=True):
        item, confidence = items[tweet.id], round(math.exp(-prediction.risk), 4)
        if item.version:
            rank = STARTED_RANK
        else:
            untouched.append(_Risky(risk, item.id, tweet.id, tweet.sentence.tokens))
        if rank != item.rank:
            new_ranks.append((rank, item.id))
        spans = [span_as_json(span) for span in prediction.spans]
        if item.suggestion is None or abs(confidence - item.confidence) >= MOVED or _differ(spans, item.suggestion):
            suggestions.append((spans, confidence, item.id))
            turned += twins[tweet.fingerprint]
    if new_ranks or suggestions:
        with writing(run, [*items, *turned]) as batch:
            update_rows(Item, ["rank"], new_ranks)
            update_rows(Item, ["suggestion", "confidence"], suggestions)
            batch.settle(layer, turned)
    return sum(risks), untouched


def _differ(new: list[dict[str, Any]], old: list[dict[str, Any]]) -> bool:
    return [span | {"probability": 0} for span in new] != [span | {"probability": 0} for span in old]
