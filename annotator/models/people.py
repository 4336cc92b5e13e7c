"""Who may do what, and the secrets that prove it. Secrets are stored as SHA-256 digests."""

from django.contrib.auth.models import User
from django.db import models

from annotator.models.corpus import Corpus


class Role(models.TextChoices):
    """Each role can do all that the ones above it can."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"


class Membership(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, db_index=False, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role.choices)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="member_once")]


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)


class Link(models.Model):
    """An address that works once: to create the first admin, join a corpus or choose a new password."""

    SETUP, INVITATION, RESET = "setup", "invitation", "reset"

    kind = models.CharField(max_length=16)
    digest = models.CharField(max_length=64, unique=True)
    corpus = models.ForeignKey(Corpus, models.CASCADE, null=True)
    role = models.CharField(max_length=16, default="")
    user = models.ForeignKey(User, models.CASCADE, null=True)
    expires = models.DateTimeField()
