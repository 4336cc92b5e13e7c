"""Questions, who holds them, and what people answered."""

from django.contrib.auth.models import User
from django.db import models

from annotator.models.corpus import Corpus, Sentence
from annotator.models.fields import PackedField
from annotator.text.sentence import Tokens


class Item(models.Model):
    """One question. Its options never change and it is never deleted alone, so a late label always finds it."""

    QUEUE, SPOT_CHECKS, GOLD, REVIEW = PURPOSES = ("queue", "spot_checks", "gold", "review")
    OPEN, DISPUTED, DONE, WITHDRAWN = STATES = ("open", "disputed", "done", "withdrawn")

    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE)
    layer = models.CharField(max_length=16)
    purpose = models.CharField(max_length=16, default=QUEUE)
    reason = models.CharField(max_length=16)  # "rule", "conflict", "whole", "model", or what a reviewer did
    options = PackedField(default=list)
    whole = models.BooleanField(default=False)  # whether an answer covers the whole sentence
    state = models.CharField(max_length=16, default=OPEN)
    rank = models.FloatField(db_default=0)  # the lowest is served first
    held_until = models.DateTimeField(null=True)  # while leases cover every vote that is wanted
    suggestion = PackedField(null=True)  # a model's spans
    confidence = models.FloatField(null=True)  # that the suggestion is right throughout
    # What its labels come to:
    votes = models.SmallIntegerField(null=True)  # how many it needed; None while the corpus's setting applies
    answer = PackedField(null=True)
    origin = models.CharField(max_length=16, db_default="")
    reopened = models.BooleanField(db_default=False)
    version = models.BigIntegerField(db_default=0)  # the id of its latest label

    class Meta:
        indexes = [models.Index(fields=["corpus", "layer", "purpose", "state", "rank", "id"], name="item_order")]

    @property
    def option_tokens(self) -> tuple[Tokens, ...]:
        return tuple(map(tuple, self.options))


class Lease(models.Model):
    """One person's turn at an item."""

    HELD, SKIPPED, ANSWERED = "held", "skipped", "answered"

    item = models.ForeignKey(Item, models.CASCADE, db_index=False)
    user = models.ForeignKey(User, models.PROTECT, db_index=False)
    state = models.CharField(max_length=16, default=HELD)
    expires = models.DateTimeField()
    suggestion = PackedField(null=True)  # as it was shown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="lease_once")]
        indexes = [models.Index(fields=["user", "state"], name="lease_holder")]


class Label(models.Model):
    """Something a person did to an item. It is never changed: an undo is another label."""

    ANSWER, FLAG, UNDO, RULING, REOPEN = KINDS = ("answer", "flag", "undo", "ruling", "reopen")

    item = models.ForeignKey(Item, models.CASCADE, related_name="labels")
    user = models.ForeignKey(User, models.PROTECT)
    key = models.UUIDField(unique=True)  # the client's, so that sending twice stores once
    kind = models.CharField(max_length=16, default=ANSWER)
    spans = PackedField(default=list)
    suggestion = PackedField(null=True)  # as it was shown
    comment = models.TextField(default="")
    seconds = models.FloatField(null=True)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")
    batch = models.UUIDField(null=True)  # shared by labels that were given in one action
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["batch"], condition=models.Q(batch__isnull=False), name="label_batch")]
