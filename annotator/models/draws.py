"""The random samples behind spot checks."""

from django.db import models

from annotator.models.corpus import Corpus
from annotator.models.fields import PackedField
from annotator.models.queue import Item


class Draw(models.Model):
    """How a spot check was chosen, and what the machine said then. It never changes. See `sampling.strata.Check`."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    layer = models.CharField(max_length=16)
    stratum = PackedField()
    moment = PackedField()
    inclusion_probability = models.FloatField()
    marked = PackedField()  # the verdict: the token sets that were marked
    rule = models.SmallIntegerField(null=True)

    class Meta:
        indexes = [models.Index(fields=["corpus", "layer", "item"], name="draw_order")]
