"""Finding, creating and configuring corpora."""

import re
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotator.errors import GoldsiftError
from annotator.layers.options import change_options
from annotator.models import Corpus, Job, Role
from annotator.services.access import corpora_of
from annotator.services.triage import mark_stale, request_triage

NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}"

_MOVES_DECISIONS = ("scheme", "verdicts", "routing", "votes", "overlap")


def find_corpus(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(name=name).first():
        return corpus
    known = ", ".join(Corpus.objects.order_by("name").values_list("name", flat=True)) or "none yet"
    raise GoldsiftError(f"There is no corpus named {name!r}. The corpora are: {known}.")


def ensure_corpus(name: str) -> Corpus:
    if not re.fullmatch(NAME, name):
        raise GoldsiftError(
            f"{name!r} cannot name a corpus. Use up to 64 letters, digits, hyphens, dots and underscores."
        )
    return Corpus.objects.get_or_create(name=name)[0]


def create_corpus(name: str) -> Corpus:
    if Corpus.objects.filter(name=name).exists():
        raise GoldsiftError(f"There already is a corpus named {name!r}.")
    return ensure_corpus(name)


@transaction.atomic
def configure(
    *, corpus: Corpus, changes: Mapping[str, Any], user: User | None = None, here: bool = False
) -> Job | None:
    """Change settings, given as JSON values or as text. Returns the job that applies them, if they need one."""
    corpus.refresh_from_db(from_queryset=Corpus.objects.select_for_update(no_key=True))
    before = corpus.settings
    corpus.options = change_options(corpus.options, changes)
    if (lender := corpus.settings.nsw_from) not in ("", before.nsw_from):
        _check_lender(lender, user)
    corpus.save(update_fields=["options"])
    if any(getattr(before, key) != getattr(corpus.settings, key) for key in _MOVES_DECISIONS):
        mark_stale(corpus)
    elif corpus.revision == corpus.triaged_revision:
        return None
    return request_triage(corpus, user=user, here=here)


def _check_lender(name: str, user: User | None) -> None:
    """A detector holds words from its corpus and can be downloaded, so only that corpus's admins may borrow it."""
    if user is None:
        find_corpus(name)
    elif not corpora_of(user).filter(name=name, role=Role.ADMIN).exists():
        raise GoldsiftError(f"nsw_from must name a corpus that you are an admin of, not {name!r}.")
