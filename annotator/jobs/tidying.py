"""Removing old jobs, and uploads that no job will read."""

import json
import shutil
import time
from datetime import timedelta

from django.conf import settings
from django.db.models import Max, Q
from django.utils import timezone

from annotator.models import Job

KEEP_JOBS = timedelta(days=30)
KEEP_FOR_RETRY = timedelta(days=7)
KEEP_STRAY_UPLOADS = timedelta(days=1)


def tidy() -> None:
    """A corpus's latest job of each kind stays, because pages show its result."""
    now = timezone.now()
    latest = Job.objects.values("corpus", "task", "state").annotate(latest=Max("id")).values("latest")
    Job.objects.filter(finished__lt=now - KEEP_JOBS).exclude(id__in=latest).delete()
    may_run = Job.objects.filter(Q(finished=None) | Q(state=Job.FAILED, finished__gt=now - KEEP_FOR_RETRY))
    wanted = json.dumps(list(may_run.values_list("arguments", flat=True)))
    for folder in (settings.HOME / "uploads").glob("*"):
        if folder.name not in wanted and time.time() - folder.stat().st_mtime > KEEP_STRAY_UPLOADS.total_seconds():
            shutil.rmtree(folder, ignore_errors=True)
