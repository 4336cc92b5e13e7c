"""The job that brings one layer's queue and model decisions in line with its answers, or with the paper's order."""

import time
from collections import defaultdict
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotator.jobs.runner import Run
from annotator.models import Instance, Item
from annotator.reports.estimates import Sample
from annotator.text.sentence import PHRASAL_VERBS
from annotator.wording import counted
from ml.detectors.catalogue import DEFAULT
from ml.examples import examples_by_id
from ml.models import Route
from ml.routing.state import Progress, last_look
from ml.routing.stopping import checks_to_go, look_at
from ml.routing.writing import Overtaken, in_batches, writing
from ml.training.material import Material
from ml.training.suggesting import is_adaptive

MOST_HISTORY = 400


def route(run: Run, layer: str) -> str:
    """Call it only from a job in the layer's `routing_lane`, so that no two updates overlap."""
    run.corpus.refresh_from_db()
    try:
        return _update(run, layer) if is_adaptive(run.corpus) else _restore(run, layer)
    except Overtaken:
        return "The corpus changed meanwhile, and a later update takes over."


def _update(run: Run, layer: str) -> str:
    corpus, began = run.corpus, time.monotonic()
    progress = Progress.of(corpus, layer)
    # Noted first, so that an update that fails is only tried again after more answers.
    noted = {"active": True, "answered": progress.answered, "updated": timezone.now()}
    state = Route.objects.update_or_create(corpus=corpus, layer=layer, defaults=noted)[0]
    if layer == PHRASAL_VERBS:
        from ml.routing.verb_update import update_verbs

        expected = update_verbs(run, turn=len(state.history))
    elif progress.waiting:
        expected = _update_tweets(run, state)
    else:
        expected, state.digest = 1.0, ""
    history = [point for point in state.history if point[0] < progress.decisions]
    state.history = [*(history[::2] if len(history) >= MOST_HISTORY else history), (progress.decisions, expected)]
    _look(state, Sample(corpus, layer), progress, expected)
    state.updated, state.seconds = timezone.now(), time.monotonic() - began
    with run.batch():
        state.save()
    return f"The queue and the model's decisions are up to date, after {counted(progress.decisions, 'decision')}."


def _update_tweets(run: Run, state: Route) -> float:
    from ml.routing.tweet_update import update_tweets

    corpus = run.corpus
    material = Material(corpus, state.layer, examples_by_id(corpus, state.layer))
    voted = corpus.items.filter(layer=state.layer, purpose=Item.QUEUE, state=Item.OPEN, version__gt=0).count()
    digest = f"{material.digest(DEFAULT)} {corpus.last_sentence_id} {corpus.size} {voted}"
    if digest == state.digest:
        return state.history[-1][1]
    Route.objects.filter(id=state.id).update(digest="")  # until the decisions match one again
    state.digest = digest
    return update_tweets(run, material)


def _look(state: Route, sample: Sample, progress: Progress, expected: float) -> None:
    """Judge the spot checks if a round of them is complete."""
    if state.looked_at != sample.frame.extent:
        state.looked_at = 0
    if checks_to_go(progress.checks, last_look(state)):
        return
    look = look_at(
        sample.frame, sample.checks, decisions=progress.decisions, answered=progress.checks, expected=expected
    )
    if look:
        state.looks.append(tuple(look))
        state.looked_at = sample.frame.extent


def _restore(run: Run, layer: str) -> str:
    """Triage has withdrawn the model's decisions and questions. This takes away its order and its probabilities."""
    corpus = run.corpus
    if corpus.triaged_revision < corpus.revision:
        raise Overtaken
    Route.objects.filter(corpus=corpus, layer=layer).update(digest="")
    items = corpus.items.filter(layer=layer, purpose=Item.QUEUE, reopened=False).exclude(confidence=None)
    instances = corpus.instances.filter(layer=layer, matched=True).exclude(probability=None)
    item_ids, instance_ids = (_ids_by_sentence(rows) for rows in (items, instances))
    for ids in in_batches(item_ids.keys() | instance_ids.keys()):
        with writing(run, ids):
            some = [pk for at in ids for pk in item_ids.get(at, ())]
            Item.objects.filter(id__in=some).update(rank=0, suggestion=None, confidence=None)
            Instance.objects.filter(id__in=[pk for at in ids for pk in instance_ids.get(at, ())]).update(
                probability=None
            )
    with writing(run, ()):
        Route.objects.filter(corpus=corpus, layer=layer).update(active=False)
    return "The paper's queue is restored."


def _ids_by_sentence(rows: QuerySet[Any]) -> dict[int, list[int]]:
    ids = defaultdict(list)
    for pk, sentence_id in rows.values_list("id", "sentence_id"):
        ids[sentence_id].append(pk)
    return ids
