"""Where adaptive routing stands in each layer."""

from django.db import models
from django.utils import timezone

from annotator.models import Corpus
from annotator.models.fields import PackedField


class Route(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    layer = models.CharField(max_length=16)
    active = models.BooleanField(default=True)  # false once the paper's queue is restored
    # The latest update:
    answered = models.BigIntegerField(default=0)  # items of any purpose, when it began
    updated = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(default=0)
    digest = models.CharField(max_length=128, default="")  # of what a tweet detector learned from and read
    # Estimates of F:
    history = PackedField(default=list)  # the model's own, as (decisions, F)
    looks = PackedField(default=list)  # the spot checks', each a `routing.stopping.Look`
    looked_at = models.BigIntegerField(default=0)  # the layer's units at the last look; 0 once they have changed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "layer"], name="route_once")]
