"""Changing a corpus's candidates."""

from collections.abc import Iterable

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from annotator.errors import GoldsiftError
from annotator.formats.files import input_files
from annotator.formats.lexicons import read_lexicon
from annotator.layers.phrasal_verbs.lexicon import Entry, parse_phrase
from annotator.models import Candidate, Corpus, Job
from annotator.models.bulk import insert_rows, update_rows
from annotator.services.triage import mark_stale, request_triage


def bundled_entries() -> list[Entry]:
    (file,) = input_files([settings.FIXTURES / "lexicon.csv"])
    return [entry for entry in read_lexicon(file) if isinstance(entry, Entry)]


def store_entries(corpus: Corpus, entries: Iterable[Entry], *, from_labels: bool = False) -> int:
    """Add the new ones, and separability where it was missing. Retired ones stay retired. Call it in a transaction."""
    Corpus.objects.select_for_update(no_key=True).get(id=corpus.id)
    known = {phrase: (pk, sep) for phrase, pk, sep in corpus.candidates.values_list("phrase", "id", "separable")}
    given: dict[str, bool | None] = {}
    for entry in entries:
        if given.get(entry.phrase) is None:
            given[entry.phrase] = entry.separable
    new = [
        (corpus.id, phrase, separable, False, from_labels) for phrase, separable in given.items() if phrase not in known
    ]
    insert_rows(Candidate, ("corpus", "phrase", "separable", "retired", "from_labels"), new)
    filled = [(given[p], pk) for p, (pk, separable) in known.items() if separable is None and given.get(p) is not None]
    update_rows(Candidate, ["separable"], filled)
    if not from_labels:
        confirmed = corpus.candidates.filter(from_labels=True).values_list("phrase", "id")
        update_rows(Candidate, ["from_labels"], [(False, pk) for phrase, pk in confirmed if phrase in given])
    return len(new)


@transaction.atomic
def add_candidates(*, corpus: Corpus, phrases: Iterable[str], separable: bool | None = None, user: User) -> Job:
    """Add phrases that a person chose, bringing back any that were retired."""
    entries = [Entry(parse_phrase(phrase), separable) for phrase in phrases]
    store_entries(corpus, entries)
    corpus.candidates.filter(phrase__in=[entry.phrase for entry in entries]).update(retired=False)
    mark_stale(corpus)
    return request_triage(corpus, user=user)


@transaction.atomic
def edit_candidate(
    *, candidate: Candidate, phrase: str, separable: bool | None, retired: bool, user: User
) -> Job | None:
    """Returns the job that triages the corpus again, if the change calls for one."""
    corpus, phrase = candidate.corpus, parse_phrase(phrase)
    if corpus.candidates.filter(phrase=phrase).exclude(id=candidate.id).exists():
        raise GoldsiftError(f"The lexicon already has “{phrase}”.")
    moves_instances = (phrase, retired) != (candidate.phrase, candidate.retired)
    candidate.phrase, candidate.separable, candidate.retired = phrase, separable, retired
    candidate.save()
    if not moves_instances:
        return None
    mark_stale(corpus)
    return request_triage(corpus, user=user)
