"""Background work. This table is the truth; a Celery message only carries a job's id."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotator.models.corpus import Corpus


class Job(models.Model):
    QUEUED, RUNNING, DONE, FAILED = STATES = ("queued", "running", "done", "failed")

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.SET_NULL, null=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    title = models.TextField()
    task = models.TextField()  # the dotted path of a function that takes a Run and the arguments
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=64, null=True)  # noqa: DJ001 (a corpus's jobs in one lane run one at a time)
    state = models.CharField(max_length=16, default=QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)  # attempts that were cut off since the last retry
    owner = models.TextField(default="")  # the process that runs it, or has reserved it
    lease_until = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    message = models.TextField(default="")
    result = models.JSONField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "lane"], condition=models.Q(state="running"), name="one_a_lane")
        ]

    @property
    def is_over(self) -> bool:
        return self.state in (self.DONE, self.FAILED)

    @property
    def status(self) -> str:
        """The message, or why there is none yet."""
        if self.state != self.QUEUED or self.owner:
            return self.message
        if not Worker.alive().exists():
            return "No worker is running, so this job has not started. Start one with `goldsift worker`."
        return self.message or "Waiting for a worker to be free."


class Worker(models.Model):
    SILENCE = timedelta(seconds=15)

    name = models.TextField(unique=True)
    seen = models.DateTimeField()

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen__gt=timezone.now() - cls.SILENCE)
