"""Deleting a file's sentences or a whole corpus, in batches that each leave the tallies right."""

import shutil
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import F, Min, Sum

from annotator.backup.files import FOLDERS
from annotator.errors import GoldsiftError
from annotator.jobs.runner import Run, enqueue
from annotator.layers.base import Finding
from annotator.models import Corpus, Item, Job, Label, Sentence, Source
from annotator.models.bulk import update_rows
from annotator.services import sentences, tallies
from annotator.services.importing import drop_uploads
from annotator.services.ingesting import discard_unfinished
from annotator.services.settling import instance_rows, settle
from annotator.services.triage import LANE, triage
from annotator.wording import counted


@dataclass(frozen=True)
class Deletion:
    """Of one source or, with none, of the corpus."""

    corpus: Corpus
    source: Source | None = None

    @property
    def name(self) -> str:
        return (self.source or self.corpus).name

    @property
    def sentences(self) -> int:
        return (self.source or self.corpus).size

    @property
    def labels(self) -> int:
        where = {"item__sentence__source": self.source} if self.source else {"item__corpus": self.corpus}
        return Label.objects.filter(**where).count()

    @property
    def warning(self) -> str:
        rest = (
            "The lexicon and trained detectors stay as they are, and so do releases, with their copy of its text."
            if self.source
            else "Its lexicon, trained detectors, releases and memberships go too."
        )
        loss = f"{counted(self.sentences, 'sentence')} and {counted(self.labels, 'label')} that people gave"
        return f"Deleting “{self.name}” removes {loss}. {rest} Only a backup can bring it back."

    def request(self, typed: str, *, user: User | None = None, here: bool = False) -> Job:
        if typed.split() != self.name.split():
            raise GoldsiftError(f"Nothing was deleted. To go ahead, confirm with the exact name: {self.name}")
        task, arguments = (delete_source, {"source_id": self.source.id}) if self.source else (delete_corpus, {})
        return enqueue(task, self.corpus, f"Delete {self.name}", arguments, lane=LANE, user=user, here=here)


def delete_source(run: Run, source_id: int) -> str:
    _delete_sources(run, id=source_id)
    triage(run)
    return f"Deleted. The corpus now has {counted(run.corpus.size, 'sentence')}."


def delete_corpus(run: Run) -> None:
    """The corpus goes last, and this job with it, so a deletion that fails can be seen and tried again."""
    corpus = run.corpus
    _cancel_other_jobs(run)
    _delete_sources(run)
    with run.batch():
        _cancel_other_jobs(run)
        for folder in FOLDERS:
            shutil.rmtree(settings.HOME / folder / str(corpus.id), ignore_errors=True)
        # A later corpus of this name must not lend its detector unasked.
        for borrower in Corpus.objects.select_for_update(no_key=True).filter(options__nsw_from=corpus.name):
            del borrower.options["nsw_from"]
            borrower.save(update_fields=["options"])
        Corpus.objects.filter(id=corpus.id).delete()


def _cancel_other_jobs(run: Run) -> None:
    with run.batch():
        others = run.corpus.jobs.exclude(id=run.job.id)
        for arguments in others.values_list("arguments", flat=True):
            drop_uploads(arguments.get("paths", ()))
        others.delete()


@contextmanager
def _turn(run: Run) -> Iterator[None]:
    """A batch, then as long a rest. SQLite has one write lock and no queue for it, so others need the gaps."""
    with run.batch():
        began = time.monotonic()
        yield
    time.sleep(time.monotonic() - began)


def _delete_sources(run: Run, **which: int) -> None:
    """Those named, and any that a failed job left half deleted."""
    corpus, leaving = run.corpus, run.corpus.sources.filter(leaving=True)
    discard_unfinished(run)
    with run.batch():
        corpus.sources.filter(**which).update(leaving=True)
        Corpus.objects.filter(id=corpus.id).update(deletions=F("deletions") + 1)
    if not (first := leaving.aggregate(first=Min("id"))["first"]):
        return
    rows = Sentence.objects.filter(source__in=leaving).values_list("id", flat=True)
    total, done = rows.count(), 0
    while ids := list(rows[: sentences.BATCH]):
        with _turn(run):
            _delete_sentences(corpus, ids)
        done += len(ids)
        run.progress(done / total, f"Deleted {done:,} of {counted(total, 'sentence')}")
    size = _close_gaps(run, corpus.sources.filter(id__lt=first).aggregate(before=Sum("size"))["before"] or 0)
    with run.batch():
        leaving.delete()
        Corpus.objects.filter(id=corpus.id).update(size=size)


def _delete_sentences(corpus: Corpus, ids: list[int]) -> None:
    """Identical tweets elsewhere shared these ones' items, so they are settled again."""
    changes: tallies.Changes = Counter()
    doomed = Sentence.objects.filter(id__in=ids)
    fingerprints = set(doomed.values_list("fingerprint", flat=True)) - {None}
    twins = Sentence.objects.filter(fingerprint__in=fingerprints, corpus=corpus)
    list((doomed | twins).select_for_update().order_by("id").values_list("id"))
    items = Item.objects.filter(sentence_id__in=ids).select_for_update().order_by("id")
    for layer, purpose, state in items.values_list("layer", "purpose", "state"):
        tallies.count_item(changes, layer, purpose, state, None)
    for _, _, layer, *fields in instance_rows(ids):
        tallies.count_finding(changes, layer, Finding(*fields), -1)
    doomed.only("id").delete()
    changes.update(settle(corpus, sentences.load(twins)))
    tallies.apply(corpus, changes)


def _close_gaps(run: Run, position: int) -> int:
    """Number the sentences from here on afresh. Returns how many the corpus has."""
    rows = Sentence.objects.filter(corpus=run.corpus).order_by("position")
    while ids := list(rows.filter(position__gte=position).values_list("id", flat=True)[: sentences.BATCH]):
        with _turn(run):
            update_rows(Sentence, ["position"], list(enumerate(ids, position)))
        position += len(ids)
        run.progress(position / run.corpus.size, "Numbering the remaining sentences")
    return position
