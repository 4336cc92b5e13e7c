"""Who owns a job, and taking it back from a process that has died."""

import os
import secrets
import socket
import threading
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Job, Worker

LEASE = timedelta(seconds=30)
MAX_FAILURES = 5

_HOST = socket.gethostname()
_START = secrets.token_hex(3)  # A restarted container gives out the same process ids again.

in_hand: list[int] = []
"""The ids of the jobs that this process is claiming or running."""

claiming = threading.Lock()


def process_name() -> str:
    return f"{_HOST}:{os.getpid()}:{_START}"


def lease_end() -> datetime:
    return timezone.now() + LEASE


def is_local(name: str) -> bool:
    return name.startswith(f"{_HOST}:")


def is_gone(name: str) -> bool:
    """Whether the named process has ended. One on another machine can only be told by its silence."""
    import psutil

    if not is_local(name):
        return False
    if (pid := int(name.split(":")[1])) == os.getpid():
        return name != process_name()
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def living_workers() -> list[Worker]:
    return [worker for worker in Worker.alive().order_by("id") if not is_gone(worker.name)]


def this_attempt(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as nobody has taken it over."""
    return Job.objects.filter(id=job.id, attempt=job.attempt, state=job.state)


def end_attempt(job: Job, state: str, message: str, **more: Any) -> bool:
    """False if it was taken over. Its parts go with it: they must not write once the lane has passed to another job."""
    finished = None if state == Job.QUEUED else timezone.now()
    with transaction.atomic():
        if ended := this_attempt(job).update(state=state, message=message, owner="", finished=finished, **more):
            job.parts.all().delete()
    return bool(ended)


def put_back(job: Job, cause: str) -> None:
    """Queue a job that was cut off, or fail it if that keeps happening."""
    failures = job.failures + (job.state == Job.RUNNING)
    if failures < MAX_FAILURES:
        end_attempt(job, Job.QUEUED, f"{cause} It will run again.", failures=failures)
    else:
        end_attempt(job, Job.FAILED, f"{cause} That happened {failures} times, so it was not tried again.")


def recover_abandoned() -> None:
    for job in Job.objects.filter(state__in=[Job.QUEUED, Job.RUNNING]).exclude(owner=""):
        if job.owner == process_name():
            if job.state == Job.RUNNING and job.id not in in_hand:
                put_back(job, "The database could not be written: it was down, or its disk was full.")
        elif is_gone(job.owner) or (job.lease_until and job.lease_until < timezone.now()):
            put_back(job, "The process that ran this job stopped. It may have run out of memory.")


def hand_over() -> None:
    """Queue this process's running jobs again, without counting it against them. It can claim no job after this."""
    claiming.acquire()
    for job in Job.objects.filter(state=Job.RUNNING, owner=process_name()):
        end_attempt(job, Job.QUEUED, "Its worker was stopped. It will run again.")
