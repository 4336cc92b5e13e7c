"""Where routing joins in. An update starts at once after an import or a switch, and soon after a batch of answers."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from annotator import signals
from annotator.errors import GoldsiftError
from annotator.jobs.runner import Run, enqueue, finish
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Job
from ml.models import Route
from ml.routing.state import Progress, report
from ml.training.requests import corpus_layers, routing_lane
from ml.training.suggesting import is_adaptive

BATCH = 10
"""Answers that call for an update."""
PATIENCE = timedelta(seconds=30)
"""After this long, so does a single answer."""
REST = 2
"""An update is followed by a pause so many times as long as itself, which leaves the worker time for other jobs."""


def _request(corpus: Corpus, layer: str, here: bool = False) -> Job:
    title = f"Update the queue: {LAYERS[layer].title.lower()}"
    return enqueue("ml.routing.update.route", corpus, title, {"layer": layer}, lane=routing_lane(layer), here=here)


@receiver(signals.triaged)
def route_now(run: Run, **_: Any) -> None:
    """Each layer's update is a job in that layer's lane, which this one sees through."""
    corpus = Corpus.objects.get(id=run.corpus.id)
    if is_adaptive(corpus):
        layers = corpus_layers(corpus)
    else:
        layers = list(Route.objects.filter(corpus=corpus, active=True).values_list("layer", flat=True))
    for layer in layers:
        job = finish(_request(corpus, layer, here=True), run.progress)
        if job.state == Job.FAILED:
            raise GoldsiftError(f"The text and the settings are in place, but the queue was not updated. {job.message}")


@receiver(signals.summarised)
def add_to_status(corpus: Corpus, layers: dict[str, dict[str, Any]], **_: Any) -> None:
    if is_adaptive(corpus):
        for name, layer in layers.items():
            layer["routing"] = report(corpus, name)


@receiver(signals.tick)
def route_when_due(**_: Any) -> None:
    for state in Route.objects.filter(active=True).select_related("corpus").defer("history", "looks"):
        if is_adaptive(state.corpus) and _is_due(state):
            with transaction.atomic():
                list(Route.objects.select_for_update().filter(id=state.id).values_list("id"))  # one worker at a time
                live = state.corpus.jobs.filter(lane=routing_lane(state.layer), state__in=[Job.QUEUED, Job.RUNNING])
                if not live.exists():
                    _request(state.corpus, state.layer)


def _is_due(state: Route) -> bool:
    since = timezone.now() - state.updated
    if since.total_seconds() < REST * state.seconds:
        return False
    moved = abs(Progress.of(state.corpus, state.layer).answered - state.answered)
    return moved >= (1 if since >= PATIENCE else BATCH)
