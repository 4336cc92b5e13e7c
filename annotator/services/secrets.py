"""API tokens and one-time links. Only a secret's digest is stored, so it is shown once."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotator.errors import GoldsiftError
from annotator.models import ApiToken, Corpus, Link
from annotator.models.prepared import prepared

LINK_LIFE = timedelta(days=7)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, name: str) -> str:
    secret = secrets.token_hex(24)
    ApiToken.objects.create(user=user, name=name, digest=digest(secret))
    return secret


@prepared
def _holders(token_digest: str) -> QuerySet[User]:
    return User.objects.filter(api_tokens__digest=token_digest, is_active=True)


def token_holder(secret: str) -> User | None:
    return next(iter(_holders(digest(secret))), None)


def issue_link(kind: str, *, corpus: Corpus | None = None, role: str = "", user: User | None = None) -> str:
    """The link's path. A person's new link ends their earlier ones."""
    if user:
        Link.objects.filter(user=user).delete()
    secret = secrets.token_urlsafe(24)
    expires = timezone.now() + LINK_LIFE
    Link.objects.create(kind=kind, digest=digest(secret), corpus=corpus, role=role, user=user, expires=expires)
    return f"/join/{secret}/"


def find_link(secret: str) -> Link | None:
    return Link.objects.filter(digest=digest(secret), expires__gt=timezone.now()).first()


def use_link(link: Link) -> None:
    """Call this in the transaction that acts on the link."""
    if not Link.objects.filter(id=link.id).delete()[0]:
        raise GoldsiftError("This link has already been used. Ask for a new one.")


def setup_link() -> str | None:
    """A fresh link for creating the first site admin, while there is none."""
    Link.objects.filter(kind=Link.SETUP).delete()
    return None if User.objects.filter(is_superuser=True, is_active=True).exists() else issue_link(Link.SETUP)
