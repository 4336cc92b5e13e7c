"""Runs a job so that being killed, or delivered twice, has the effect of one run."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import DatabaseError, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils.module_loading import import_string

from annotator.errors import GoldsiftError
from annotator.jobs.leases import (
    LEASE,
    claiming,
    end_attempt,
    in_hand,
    lease_end,
    process_name,
    put_back,
    recover_abandoned,
    this_attempt,
)
from annotator.models import Corpus, Job

log = logging.getLogger(__name__)

Watcher = Callable[[float, str], None]
Task = Callable[..., str | None]
"""Takes a Run and the job's arguments, and returns a message. It must be safe to start again from the top."""


class TakenOver(Exception):
    """The job was given to another process, or deleted."""


class Run:
    """A task's handle on its job."""

    def __init__(self, job: Job, watcher: Watcher | None = None) -> None:
        self.job, self.corpus, self.watcher = job, job.corpus, watcher
        self.result: Any = None  # stored with the job, as JSON
        self.clean_ups: list[Callable[[], None]] = []  # called once the job is done for good, and cannot run again
        self._reported = 0.0

    def progress(self, fraction: float, message: str) -> None:
        if self.watcher:
            self.watcher(fraction, message)
        if time.monotonic() - self._reported > 0.4:
            self._reported = time.monotonic()
            this_attempt(self.job).update(progress=fraction, message=message)

    @contextmanager
    def batch(self) -> Iterator[None]:
        """A transaction that only commits while this run still owns the job."""
        with transaction.atomic():
            if not this_attempt(self.job).update(lease_until=lease_end()):
                raise TakenOver
            yield

    def share(self, task: Task, parts: Sequence[dict[str, Any]], message: str) -> list[Any]:
        """Run a task once for each set of arguments, with the help of any worker that is free. Returns the results."""
        with self.batch():
            self.job.parts.all().delete()
            jobs = [enqueue(task, self.corpus, message, arguments, parent=self.job) for arguments in parts]
        for done, job in enumerate(jobs):
            self.progress(done / len(jobs), message)
            run_job(job.id)
        for job in jobs:
            if finish(job).state == Job.FAILED:
                raise GoldsiftError(job.message)
        self.job.parts.all().delete()
        return [job.result for job in jobs]


def enqueue(
    task: Task | str,
    corpus: Corpus,
    title: str,
    arguments: dict[str, Any] | None = None,
    *,
    lane: str | None = None,
    user: User | None = None,
    parent: Job | None = None,
    here: bool = False,
) -> Job:
    """Queue a job for the workers or, with `here`, reserve it for this process to `finish`."""
    job = Job.objects.create(
        task=task if isinstance(task, str) else f"{task.__module__}.{task.__name__}",
        corpus=corpus,
        title=title,
        arguments=arguments or {},
        lane=lane,
        user=user,
        parent=parent,
        owner=process_name() if here else "",
        lease_until=lease_end(),
    )
    if settings.REDIS_URL and not here and not parent:  # Workers fetch parts as they fall free.
        from annotator.site.celery import send

        transaction.on_commit(lambda: send(job.id))
    return job


def retry(job: Job) -> None:
    Job.objects.filter(id=job.id, state=Job.FAILED).update(
        state=Job.QUEUED, failures=0, owner="", progress=0, message="", finished=None
    )


def finish(job: Job, watcher: Watcher | None = None) -> Job:
    """Run the job here, or wait for whoever has it."""
    try:
        while True:
            run_job(job.id, watcher)
            job.refresh_from_db()
            if job.is_over:
                return job
            if watcher:
                watcher(job.progress, job.message or "Waiting for another job of this corpus")
            time.sleep(0.05 if job.parent_id else 0.2)
            recover_abandoned()
            if job.owner == process_name():
                this_attempt(job).update(lease_until=lease_end())
    except Job.DoesNotExist:
        raise GoldsiftError(f"“{job.title}” was removed before it was over.") from None
    except KeyboardInterrupt:
        for mine in Job.objects.filter(id=job.id, owner=process_name()):
            end_attempt(mine, Job.FAILED, "Interrupted.")
        raise


def run_job(job_id: int, watcher: Watcher | None = None) -> None:
    """Do nothing unless the job is waiting and its lane is free."""
    in_hand.append(job_id)
    try:
        if job := _claim(job_id):
            _attempt(Run(job, watcher))
    finally:
        in_hand.remove(job_id)


def _attempt(run: Run) -> None:
    job, state = run.job, Job.FAILED
    try:
        with _heartbeat(job):
            message, state = import_string(job.task)(run, **job.arguments) or "", Job.DONE
    except TakenOver:
        return
    except GoldsiftError as error:
        message = str(error)
    except (OperationalError, InterfaceError) as error:
        connection.close()
        put_back(job, f"The database failed: {error}.")
        return
    except OSError as error:
        message = f"A file could not be read or written: {error}."
    except Exception as error:
        log.exception("Job %s failed", job.id)
        message = f"Goldsift hit an unexpected error: {error!r}. The log has the details."
    # A message may quote a damaged file or its name, and databases refuse NULs and half characters.
    message = message.replace("\0", "?").encode(errors="replace").decode()
    if end_attempt(job, state, message, result=run.result, progress=float(state == Job.DONE)) and state == Job.DONE:
        for clean_up in run.clean_ups:
            clean_up()


def _claim(job_id: int) -> Job | None:
    waiting = Job.objects.filter(id=job_id, state=Job.QUEUED, owner__in=["", process_name()])
    with claiming, suppress(IntegrityError), transaction.atomic():
        if waiting.update(
            state=Job.RUNNING, attempt=F("attempt") + 1, owner=process_name(), lease_until=lease_end(), message=""
        ):
            return Job.objects.select_related("corpus").get(id=job_id)
    return None


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    over = threading.Event()

    def renew() -> None:
        while not over.wait(LEASE.total_seconds() / 6):
            with suppress(DatabaseError, InterfaceError):
                this_attempt(job).update(lease_until=lease_end())
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        over.set()
