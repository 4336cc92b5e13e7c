"""Accounts and memberships."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from annotator.errors import GoldsiftError
from annotator.models import Corpus, Membership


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
    Membership.objects.update_or_create(corpus=corpus, user=user, defaults={"role": role})
    return user
