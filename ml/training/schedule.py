"""When training starts by itself. Workers watch the tallies, so a label costs nothing more."""

from collections import Counter
from typing import NamedTuple

from django.db import transaction

from annotator.layers.base import TRUSTED
from annotator.models import Corpus, Job, Tally
from annotator.services import triage
from annotator.text.sentence import PHRASAL_VERBS
from ml.detectors.catalogue import DEFAULT
from ml.examples import conventions
from ml.models import Schedule
from ml.training.requests import TRAIN, request_training
from ml.training.versions import live_version

LEAST_STEP = 25
GROWTH = 0.15
"""Training is due once the decisions have moved by this share, and by at least LEAST_STEP."""
QUIET_SECONDS = 5
LONGEST_WAIT_SECONDS = 60
"""A team that never pauses still gets its new version."""

Key = tuple[int, str]
"""A corpus's id and a layer."""


class _Wait(NamedTuple):
    decisions: int
    due_since: float
    quiet_since: float


def _decisions(**which: Corpus) -> Counter[Key]:
    """The instances or whole sentences that people and files have decided."""
    counts: Counter[Key] = Counter()
    rows = Tally.objects.filter(topic__in=["instances", "sentences"], **which)
    for corpus_id, topic, key, count in rows.values_list("corpus_id", "topic", "key", "count"):
        layer, origin = key[0], key[2 if topic == "instances" else 1]
        if origin in TRUSTED and (topic == "sentences" or layer == PHRASAL_VERBS):
            counts[corpus_id, layer] += count
    return counts


def _still_needed(corpus: Corpus, last: Schedule | None, decisions: int) -> int:
    if last and last.conventions != conventions(corpus, last.layer):
        return 0
    before = last.decisions if last else 0
    return max(0, max(LEAST_STEP, round(GROWTH * before)) - abs(decisions - before))


def decisions_until_due(corpus: Corpus, layer: str) -> int:
    last = Schedule.objects.filter(corpus=corpus, layer=layer).first()
    return _still_needed(corpus, last, _decisions(corpus=corpus)[corpus.id, layer])


def note_attempt(corpus: Corpus, layer: str) -> None:
    """Whatever comes of it, only new decisions or conventions call for another."""
    state = {"decisions": _decisions(corpus=corpus)[corpus.id, layer], "conventions": conventions(corpus, layer)}
    Schedule.objects.update_or_create(corpus=corpus, layer=layer, defaults=state)


class Watcher:
    """One worker's eye on every corpus."""

    def __init__(self) -> None:
        self.waits: dict[Key, _Wait] = {}

    def look(self, now: float) -> None:
        corpora = {corpus.id: corpus for corpus in Corpus.objects.only("options") if corpus.settings.auto_train}
        attempts = {(last.corpus_id, last.layer): last for last in Schedule.objects.all()}
        earlier, self.waits = self.waits, {}
        for key, decisions in _decisions().items():
            if key[0] in corpora and not _still_needed(corpora[key[0]], attempts.get(key), decisions):
                wait = earlier.get(key) or _Wait(decisions, now, now)
                self.waits[key] = wait if wait.decisions == decisions else _Wait(decisions, wait.due_since, now)
        for key, wait in sorted(self.waits.items(), key=lambda pair: pair[1].due_since):
            if now - wait.quiet_since >= QUIET_SECONDS or now - wait.due_since >= LONGEST_WAIT_SECONDS:
                _start(*key)


def _start(corpus_id: int, layer: str) -> None:
    """One training at a time on the whole site, and none beside the corpus's imports."""
    live = Job.objects.filter(state__in=[Job.QUEUED, Job.RUNNING])
    if live.filter(task=TRAIN).exists() or live.filter(corpus_id=corpus_id, lane=triage.LANE).exists():
        return
    with transaction.atomic():
        corpus = Corpus.objects.select_for_update(no_key=True).filter(id=corpus_id).first()
        if corpus and not decisions_until_due(corpus, layer):  # else another worker was first
            note_attempt(corpus, layer)
            version = live_version(corpus, layer)
            request_training(corpus, layer, version.detector if version else DEFAULT)
