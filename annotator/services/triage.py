"""Applying the lexicon and the settings to everything in a corpus."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import F

from annotator import signals
from annotator.jobs.runner import Run, enqueue
from annotator.layers.base import Matched
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.models import Corpus, Item, Job, Lease
from annotator.services import sentences, tallies
from annotator.services.labelling import editing
from annotator.services.settling import settle
from annotator.text.sentence import Sentence, Tokens

LANE = "text"
"""Jobs that add, remove or triage a corpus's sentences run one at a time."""

PART = 10_000
"""Sentences in one worker's share."""


def active_phrases(corpus: Corpus) -> list[str]:
    return list(corpus.candidates.filter(retired=False).order_by("id").values_list("phrase", flat=True))


def match_all(batch: Sequence[Sentence], lexicon: Lexicon) -> list[dict[Tokens, Matched]]:
    return [
        {m.tokens: Matched(m.phrase, m.rule) for m in find_matches(sentence, lexicon)} if sentence.syntax else {}
        for sentence in batch
    ]


def mark_stale(corpus: Corpus) -> None:
    """Call this in the transaction that changes the lexicon or the settings."""
    Corpus.objects.filter(id=corpus.id).update(revision=F("revision") + 1)


def request_triage(corpus: Corpus, *, user: User | None = None, here: bool = False) -> Job:
    return enqueue(triage, corpus, "Apply the lexicon and settings", lane=LANE, user=user, here=here)


def triage(run: Run) -> None:
    """Catch up with every change so far, then let other apps know."""
    corpus = run.corpus
    corpus.refresh_from_db()
    if corpus.triaged_revision < corpus.revision:
        parts = [{"start": start, "stop": start + PART} for start in range(0, corpus.size, PART)]
        run.share(triage_part, parts, "Running the rule table")
        _recount_votes(corpus)
        with run.batch():
            Corpus.objects.filter(id=corpus.id).update(triaged_revision=corpus.revision)
    signals.triaged.send(Corpus, run=run)


def triage_part(run: Run, start: int, stop: int) -> None:
    corpus = run.corpus
    lexicon = Lexicon(active_phrases(corpus))
    for batch in sentences.batches(corpus, start, stop):
        matches = match_all([stored.sentence for stored in batch], lexicon)
        with run.batch():
            sentences.lock(batch)
            by_id = {stored.id: matched for stored, matched in zip(batch, matches, strict=True)}
            tallies.apply(corpus, settle(corpus, batch, matches=by_id))


def _recount_votes(corpus: Corpus) -> None:
    """Items that people have started on may need more or fewer votes now."""
    started = Lease.objects.filter(item__corpus=corpus, item__state=Item.OPEN).values("item_id")
    for item in Item.objects.filter(id__in=started).select_related("corpus"):
        with editing(item):
            pass
