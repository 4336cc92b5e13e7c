"""Accounts and memberships."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from annotator.errors import GoldsiftError
from annotator.models import Corpus, Lease, Link, Membership, Role
from annotator.services.access import corpora_of, covers, role_in
from annotator.services.queue import give_back
from annotator.services.secrets import issue_link


@transaction.atomic
def add_member(*, corpus: Corpus, name: str, role: str) -> User:
    """Give someone a role. A new account has no password until its owner follows a reset link."""
    if not (user := User.objects.filter(username=name).first()):
        user = User(username=name)
        user.set_unusable_password()
        try:
            user.full_clean()
        except ValidationError as error:
            raise GoldsiftError(f"{name!r} cannot be a user name. {' '.join(error.messages)}") from error
        user.save()
    _, is_new = Membership.objects.update_or_create(corpus=corpus, user=user, defaults={"role": role})
    if is_new:  # A link that another corpus's admin holds must not open this one too.
        Link.objects.filter(kind=Link.RESET, user=user).delete()
    return user


def change_role(*, corpus: Corpus, by: User, member: User, role: str | None) -> None:
    """With no role they leave the corpus. Their labels stay, and their items go back to the queue."""
    if member == by and not by.is_superuser:
        raise GoldsiftError("Ask another admin to change your own role, so that the corpus always has one.")
    memberships = Membership.objects.filter(corpus=corpus, user=member)
    if role:
        memberships.update(role=role)
        return
    memberships.delete()
    held = Lease.objects.filter(user=member, state=Lease.HELD).values_list("item_id", flat=True)
    give_back(corpus=corpus, user=member, item_ids=list(held), skip=False)


def accept_invitation(link: Link, user: User) -> None:
    """An invitation never lowers a role."""
    assert link.corpus
    if not covers(role_in(user, link.corpus), link.role):
        add_member(corpus=link.corpus, name=user.username, role=link.role)


def reset_link(*, by: User, member: User) -> str:
    """Whoever holds the link can become that person, so it must give its issuer nothing new."""
    mine = corpora_of(by).filter(role=Role.ADMIN).values("id")
    if not by.is_superuser and (member.is_superuser or member.memberships.exclude(corpus__in=mine).exists()):
        raise GoldsiftError(f"{member} also works in a corpus that you do not run. Ask a site admin for the link.")
    return issue_link(Link.RESET, user=member)
