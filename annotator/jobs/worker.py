"""A Celery worker, and the thread beside it that sends waiting jobs to the broker."""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

from celery.worker.state import reserved_requests
from django.db import DatabaseError, InterfaceError, connection
from django.utils import timezone

from annotator import signals
from annotator.jobs.leases import hand_over, living_workers, process_name, recover_abandoned
from annotator.jobs.order import startable
from annotator.jobs.tidying import tidy
from annotator.models import Job, Worker
from annotator.site.celery import app, send

log = logging.getLogger(__name__)

THREADS = 3
POLL_SECONDS = 0.1
RESEND_SECONDS = 0.3
TICK_SECONDS = 3
TIDY_SECONDS = 3600
STOP_SECONDS = 5

stopping = threading.Event()


def work() -> NoReturn:
    """Run jobs until told to stop. Jobs are safe to cut off, so stopping hands them over rather than waiting."""
    # A signal can interrupt the handler of another, so a handler must take no lock, as setting an Event would.
    received: dict[int, object] = {}
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, received.setdefault)
    quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    celery = app.WorkController(pool_cls="threads", concurrency=THREADS, hostname=process_name(), **quiet)
    threads = [threading.Thread(target=target, daemon=True) for target in (celery.start, _Dispatcher().run)]
    for thread in threads:
        thread.start()
    while not received and not stopping.is_set() and all(thread.is_alive() for thread in threads):
        time.sleep(POLL_SECONDS)
    status = 0 if received or stopping.is_set() else 1
    stopping.set()
    threading.Timer(STOP_SECONDS, os._exit, [status]).start()
    threads[1].join(1)
    with suppress(DatabaseError, InterfaceError):  # Then the next worker finds them abandoned.
        Worker.objects.filter(name=process_name()).delete()
        hand_over()
    os._exit(status)


def stop_with_parent() -> None:
    """The parent holds the other end of standard input, which closes however it ends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        stopping.set()

    threading.Thread(target=watch, daemon=True).start()


class _Dispatcher:
    """A message can be lost or find its lane busy, so a job that is still waiting is sent again.

    Only a worker with a free thread sends, and that worker is emptying the queue, so messages cannot pile up.
    """

    def __init__(self) -> None:
        self.sent: dict[int, float] = {}
        self.next_tick = self.next_tidy = 0.0

    def run(self) -> None:
        while not stopping.is_set():
            try:
                if time.monotonic() > self.next_tick:
                    self._tick()
                self._send()
            except Exception:
                log.exception("The worker could not look for jobs")
                connection.close()
                stopping.wait(1)
            stopping.wait(POLL_SECONDS)

    def _tick(self) -> None:
        self.next_tick = time.monotonic() + TICK_SECONDS
        Worker.objects.update_or_create(name=process_name(), defaults={"seen": timezone.now()})
        if dead := set(Worker.objects.values_list("id", flat=True)) - {worker.id for worker in living_workers()}:
            Worker.objects.filter(id__in=dead).delete()
        recover_abandoned()
        signals.tick.send(Worker)
        if time.monotonic() > self.next_tidy:
            self.next_tidy = time.monotonic() + TIDY_SECONDS
            tidy()

    def _send(self) -> None:
        if (free := THREADS - len(reserved_requests)) <= 0:
            return
        now, job_ids = time.monotonic(), startable()[:free]
        self.sent = {job_id: at for job_id, at in self.sent.items() if job_id in job_ids and now - at < RESEND_SECONDS}
        for job_id in job_ids:
            if job_id not in self.sent:
                self.sent[job_id] = now
                if not send(job_id):
                    waiting = Job.objects.filter(id=job_id, state=Job.QUEUED)
                    waiting.update(message="Redis does not answer. The job starts when it is back.")
