"""Who owns a job, and taking it back from a process that has died."""

import os
import socket
from datetime import datetime, timedelta

import psutil
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Job

LEASE = timedelta(seconds=30)
MAX_FAILURES = 5


def process_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


def lease_end() -> datetime:
    return timezone.now() + LEASE


def is_gone(name: str) -> bool:
    """Whether the named process has ended. One on another machine can only be told by its silence."""
    host, _, pid = name.rpartition(":")
    if host != socket.gethostname():
        return False
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def this_attempt(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as nobody has taken it over."""
    return Job.objects.filter(id=job.id, attempt=job.attempt, state=job.state)


def put_back(job: Job, cause: str) -> None:
    """Queue a job that was cut off, or fail it if that keeps happening."""
    failures = job.failures + (job.state == Job.RUNNING)
    if failures < MAX_FAILURES:
        this_attempt(job).update(state=Job.QUEUED, failures=failures, owner="", message=f"{cause} It will run again.")
    else:
        message = f"{cause} That happened {failures} times, so it was stopped."
        this_attempt(job).update(state=Job.FAILED, owner="", message=message, finished=timezone.now())


def recover_abandoned() -> None:
    for job in Job.objects.filter(state__in=[Job.QUEUED, Job.RUNNING]).exclude(owner=""):
        if is_gone(job.owner) or (job.lease_until and job.lease_until < timezone.now()):
            put_back(job, "The process that ran this job stopped.")
