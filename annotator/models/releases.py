"""Frozen versions of a corpus."""

from pathlib import Path

from django.conf import settings
from django.db import models

from annotator.models.corpus import Corpus
from annotator.models.fields import PackedField


def releases_folder(corpus_id: int) -> Path:
    return settings.HOME / "releases" / str(corpus_id)


class Release(models.Model):
    """Two zips, with and without the text. Neither they nor this row ever change."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False, related_name="releases")
    name = models.CharField(max_length=64)
    job_id = models.BigIntegerField()  # so that the job, run again, knows its own work
    digest = models.CharField(max_length=64)  # the full zip's SHA-256
    standoff_digest = models.CharField(max_length=64)
    card = PackedField()
    files = PackedField()  # of the full zip, each with its name, size and SHA-256
    placement = PackedField()  # the splits of all documents so far; see `releases.splits.Placement`
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="release_once")]

    @property
    def path(self) -> Path:
        return releases_folder(self.corpus_id) / f"{self.name}-{self.digest[:12]}.zip"

    @property
    def standoff_path(self) -> Path:
        return self.path.with_name(f"{self.path.stem}-standoff.zip")
