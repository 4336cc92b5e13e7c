"""A Celery worker, and the thread beside it that sends waiting jobs to the broker."""

import logging
import threading
import time

from django.db import connection
from django.utils import timezone

from annotator import signals
from annotator.jobs.leases import process_name, recover_abandoned
from annotator.models import Job, Worker
from annotator.site.celery import app, send

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
TICK_SECONDS = 3
THREADS = 3


def work() -> None:
    threading.Thread(target=_dispatch, daemon=True).start()
    options = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
    app.Worker(pool="threads", concurrency=THREADS, hostname=process_name(), redirect_stdouts=False, **options).start()


def _dispatch() -> None:
    """A message can be lost, or find its lane busy, so a job that is still waiting is sent again at each tick."""
    sent: set[int] = set()
    ticked = 0.0
    while True:
        try:
            if time.monotonic() - ticked > TICK_SECONDS:
                ticked = time.monotonic()
                sent.clear()
                Worker.objects.update_or_create(name=process_name(), defaults={"seen": timezone.now()})
                recover_abandoned()
                signals.tick.send(Worker)
            for job_id in _startable():
                if job_id not in sent:
                    sent.add(job_id)
                    send(job_id)
        except Exception:
            log.exception("The worker could not look for jobs")
            connection.close()
            time.sleep(1)
        time.sleep(POLL_SECONDS)


def _startable() -> list[int]:
    """The oldest waiting job of each free lane, and those that have no lane."""
    live = Job.objects.filter(state__in=[Job.QUEUED, Job.RUNNING]).order_by("-state", "id")
    busy, startable = set(), []
    for job_id, state, owner, corpus_id, lane in live.values_list("id", "state", "owner", "corpus_id", "lane"):
        if state == Job.QUEUED and not owner and (corpus_id, lane) not in busy:
            startable.append(job_id)
        if lane:
            busy.add((corpus_id, lane))
    return startable
