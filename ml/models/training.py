"""Trained detectors, when the next one is due, and what slow analyses found."""

from pathlib import Path

from django.conf import settings
from django.db import models

from annotator.models import Corpus
from annotator.models.fields import PackedField


def models_folder(corpus_id: int) -> Path:
    return settings.HOME / "models" / str(corpus_id)


class Version(models.Model):
    """One training. Its folder holds the detector, and the trial that was trained without the held-out sentences."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    layer = models.CharField(max_length=16)
    number = models.PositiveIntegerField()
    detector = models.CharField(max_length=32)
    folder_name = models.CharField(max_length=64)  # empty once the files have made room for later versions
    live = models.BooleanField(default=False)
    verdict = models.TextField()  # why it went live or did not
    data = PackedField()  # counts of what it learned from
    settings = PackedField()
    digest = models.CharField(max_length=64)  # of the data and the settings
    score = PackedField(null=True)  # the trial's; None where nothing could be held out
    errors = PackedField(default=list)  # the trial's
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "layer", "number"], name="version_once"),
            models.UniqueConstraint(fields=["corpus", "layer"], condition=models.Q(live=True), name="one_live"),
        ]

    @property
    def folder(self) -> Path:
        return models_folder(self.corpus_id) / self.folder_name


class Schedule(models.Model):
    """How a layer stood when training was last tried."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    layer = models.CharField(max_length=16)
    decisions = models.BigIntegerField(default=0)
    conventions = PackedField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "layer"], name="schedule_once")]


class Report(models.Model):
    """The latest result of an analysis. It names sentences by id and holds none of their text."""

    COMPARISON, CURVE, CONSISTENCY = "comparison", "curve", "consistency"

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    layer = models.CharField(max_length=16)
    kind = models.CharField(max_length=16)
    content = PackedField()
    updated = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "layer", "kind"], name="report_once")]
