"""Who may do what in a corpus. A site admin (a superuser) is an admin of every corpus."""

from typing import Any

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db.models import BigIntegerField, OuterRef, Q, QuerySet, Subquery, Value
from django.http import Http404

from annotator.models import Corpus, Item, Job, Membership, Role
from annotator.models.prepared import prepared

Person = AbstractBaseUser | AnonymousUser


@prepared
def _roles(corpus_id: int, user_id: int | None) -> QuerySet[Any]:
    return Membership.objects.filter(corpus=corpus_id, user=user_id).values_list("role")


@prepared
def _corpora_named(name: str) -> QuerySet[Corpus]:
    return Corpus.objects.filter(name=name)


@prepared
def _items(item_id: int) -> QuerySet[Item]:
    return Item.objects.filter(id=item_id)


def role_in(user: Person, corpus: Corpus) -> str | None:
    if getattr(user, "is_superuser", False):
        return Role.ADMIN
    return next((role for (role,) in _roles(corpus.id, user.pk)), None)


def people_in(corpus: Corpus) -> QuerySet[User]:
    members = corpus.memberships.values("user")
    return User.objects.filter(Q(is_superuser=True) | Q(id__in=members), is_active=True)


def covers(role: str | None, needed: str) -> bool:
    return role is not None and Role.values.index(role) >= Role.values.index(needed)


def require(user: Person, corpus: Corpus | None, needed: str) -> Corpus:
    """To someone outside it, a corpus does not exist."""
    if corpus is None or (role := role_in(user, corpus)) is None:
        raise Http404("There is no such thing in the corpora that you belong to.")
    if not covers(role, needed):
        raise PermissionDenied(f"This needs the {needed} role, and yours is {role}.")
    return corpus


def corpus_for(user: Person, name: str, needed: str) -> Corpus:
    return require(user, next(iter(_corpora_named(name)), None), needed)


def item_for(user: Person, item_id: int, needed: str) -> Item:
    can_exist = item_id <= BigIntegerField.MAX_BIGINT  # SQLite refuses to look a larger number up.
    item = next(iter(_items(item_id)), None) if can_exist else None
    if item:
        item.corpus = Corpus.fresh(item.corpus_id)
    require(user, item.corpus if item and item.sentence_id <= item.corpus.last_sentence_id else None, needed)
    assert item
    return item


def job_for(user: Person, job_id: int) -> Job:
    """Admins see every job, and others the ones they started."""
    job = Job.objects.select_related("corpus").filter(id=job_id).first()
    require(user, job.corpus if job else None, Role.ANNOTATOR if job and job.user_id == user.pk else Role.ADMIN)
    assert job
    return job


def corpora_of(user: Person) -> QuerySet[Any]:
    """Each with the person's `role`."""
    corpora = Corpus.objects.order_by("name")
    if getattr(user, "is_superuser", False):
        return corpora.annotate(role=Value(Role.ADMIN.value))
    role = Membership.objects.filter(corpus=OuterRef("id"), user=user.pk).values("role")
    return corpora.annotate(role=Subquery(role)).exclude(role=None)
