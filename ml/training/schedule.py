"""When training starts by itself. Workers watch the tallies, so a label costs nothing more."""

import time
from typing import NamedTuple

from django.db import transaction

from annotator.layers.base import TRUSTED
from annotator.models import Corpus, Job, Tally
from annotator.services.triage import LANE as TEXT_LANE
from annotator.text.sentence import PHRASAL_VERBS
from ml.detectors.catalogue import DEFAULT
from ml.models import Schedule
from ml.training.requests import TRAIN, request_training
from ml.training.versions import live_version

LEAST_STEP = 25
GROWTH = 0.15
"""Training is due once the decisions have moved by this share, and by at least LEAST_STEP."""
QUIET_SECONDS = 5
LONGEST_WAIT_SECONDS = 60
"""A team that never pauses still gets its new version."""


class _Wait(NamedTuple):
    decisions: int
    due_since: float
    quiet_since: float


def decision_counts(**which: Corpus) -> dict[tuple[int, str], int]:
    """(corpus id, layer) -> instances or tweets that people and files have decided."""
    counts: dict[tuple[int, str], int] = {}
    rows = Tally.objects.filter(topic__in=["instances", "sentences"], **which)
    for corpus_id, topic, key, count in rows.values_list("corpus_id", "topic", "key", "count"):
        layer, origin = key[0], key[2 if topic == "instances" else 1]
        if origin in TRUSTED and (topic == "sentences" or layer == PHRASAL_VERBS):
            counts[corpus_id, layer] = counts.get((corpus_id, layer), 0) + count
    return counts


def note_attempt(corpus: Corpus, layer: str) -> None:
    """Whatever comes of it, only new decisions call for another."""
    decisions = decision_counts(corpus=corpus).get((corpus.id, layer), 0)
    Schedule.objects.update_or_create(corpus=corpus, layer=layer, defaults={"decisions": decisions})


class Watcher:
    """One worker's eye on every corpus."""

    def __init__(self) -> None:
        self.waits: dict[tuple[int, str], _Wait] = {}

    def look(self, now: float | None = None) -> None:
        now = time.monotonic() if now is None else now
        tried = {(row[0], row[1]): row[2] for row in Schedule.objects.values_list("corpus_id", "layer", "decisions")}
        earlier, self.waits = self.waits, {}
        for key, decisions in decision_counts().items():
            before = tried.get(key, 0)
            if abs(decisions - before) >= max(LEAST_STEP, GROWTH * before):
                wait = earlier.get(key) or _Wait(decisions, now, now)
                self.waits[key] = wait if wait.decisions == decisions else _Wait(decisions, wait.due_since, now)
        for key, wait in sorted(self.waits.items(), key=lambda pair: pair[1].due_since):
            if now - wait.quiet_since >= QUIET_SECONDS or now - wait.due_since >= LONGEST_WAIT_SECONDS:
                _start(*key, tried.get(key, 0))


def _start(corpus_id: int, layer: str, before: int) -> None:
    """One training at a time on the whole site, and none beside the corpus's imports."""
    corpus = Corpus.objects.filter(id=corpus_id).first()
    live = Job.objects.filter(state__in=[Job.QUEUED, Job.RUNNING])
    if not corpus or not corpus.settings.auto_train or live.filter(task=TRAIN).exists():
        return
    if live.filter(corpus=corpus, lane=TEXT_LANE).exists():
        return
    with transaction.atomic():
        schedule = Schedule.objects.select_for_update().get_or_create(corpus=corpus, layer=layer)[0]
        if schedule.decisions == before:  # else another worker was first
            note_attempt(corpus, layer)
            version = live_version(corpus, layer)
            request_training(corpus, layer, version.detector if version else DEFAULT)
