"""Writing one file's sentences: hidden in batches, then shown in one step."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

from django.db.models import Max

from annotator.jobs.runner import Run
from annotator.layers.base import TREEBANK, TWEETS, Matched
from annotator.layers.entities.layer import UNTYPED
from annotator.layers.phrasal_verbs.lexicon import Entry, Lexicon, is_phrase
from annotator.layers.phrasal_verbs.matching import particle_pairs
from annotator.models import Corpus, Instance, Item, Label, Source
from annotator.models import Sentence as SentenceRow
from annotator.models.bulk import delete_rows, insert_packed, pack_rows, refresh_statistics
from annotator.services import sentences, tallies
from annotator.services.lexicon import bundled_entries, store_entries
from annotator.services.sentences import Stored
from annotator.services.settling import settle
from annotator.services.triage import active_phrases, mark_stale, match_all
from annotator.text.sentence import ENTITIES, PHRASAL_VERBS, Sentence, Tokens

_COLUMNS = ("corpus", "source", "position", *sentences.COLUMNS)
_FINGERPRINT = _COLUMNS.index("fingerprint")


def discard_unfinished(run: Run) -> None:
    """Remove what a refused or interrupted import wrote. None of it was ever shown or counted."""
    for source in Source.objects.filter(corpus=run.corpus, ready=False):
        while ids := list(SentenceRow.objects.filter(source=source).values_list("id", flat=True)[: sentences.BATCH]):
            with run.batch():
                for model in (Instance, Item):
                    delete_rows(model, model.objects.filter(sentence_id__in=ids).values_list("id", flat=True))
                delete_rows(SentenceRow, ids)
        with run.batch():
            source.delete()


class Ingestion:
    """The files of one import job."""

    def __init__(self, run: Run, kind: str) -> None:
        self.run, self.corpus, self.kind = run, run.corpus, kind
        self.bundled = bundled_entries() if kind == TREEBANK and not self.corpus.candidates.exists() else []
        self.lexicon = Lexicon([entry.phrase for entry in self.bundled] or active_phrases(self.corpus))
        self.added = self.repeated_tweets = self.new_candidates = 0
        self.next_analysis = 2 * self.corpus.size + 2000  # sentences

    def add(self, name: str, digest: str, stream: Iterator[Sentence], report: Callable[[int], None]) -> None:
        self.corpus.refresh_from_db()
        self.changes: tallies.Changes = Counter()
        self.pairs: Counter[str] = Counter()
        self.labelled: dict[str, None] = {}  # the phrases or entity types in the file's labels, in order
        self.last_id, self.repeats = self.corpus.last_sentence_id, 0
        self.last_label = Label.objects.aggregate(last=Max("id"))["last"] or 0
        with self.run.batch():
            self.source = Source.objects.create(corpus=self.corpus, name=name, kind=self.kind, digest=digest)
        try:
            self._write_all(stream, report)
        except Exception:
            discard_unfinished(self.run)
            raise
        self._show()
        self.added += self.source.size
        self.repeated_tweets += self.repeats

    def _write_all(self, stream: Iterator[Sentence], report: Callable[[int], None]) -> None:
        """A thread reads the next batch during each commit. Any sooner, it would fight the queries for the GIL."""
        with ThreadPoolExecutor(1) as reader:
            coming = reader.submit(list, islice(stream, sentences.BATCH))
            while batch := coming.result():
                batch = self._new_tweets(batch) if self.kind == TWEETS else batch
                rows, matches = self._prepare(batch)
                with self.run.batch():
                    self._write(batch, rows, matches)
                    coming = reader.submit(list, islice(stream, sentences.BATCH))
                self._refresh_statistics()
                report(self.source.size)

    def _new_tweets(self, batch: list[Sentence]) -> list[Sentence]:
        identities = [sentences.identity(tweet) for tweet in batch]
        rows = SentenceRow.objects.filter(tweet_id__in=identities).values_list("tweet_id", "corpus_id")
        seen = {identity for identity, corpus_id in rows if corpus_id == self.corpus.id}
        new = []
        for tweet, identity in zip(batch, identities, strict=True):
            if identity is None or identity not in seen:
                seen.add(identity)
                new.append(tweet)
        self.repeats += len(batch) - len(new)
        return new

    def _prepare(self, batch: list[Sentence]) -> tuple[list[Sequence[Any]], list[dict[Tokens, Matched]]]:
        """The work that needs no transaction."""
        for sentence in batch:
            if sentence.syntax:
                self.pairs.update(particle_pairs(sentence))
            if sentence.labels:
                self.labelled |= dict.fromkeys(span.phrase for span in sentence.labels.get(PHRASAL_VERBS, ()))
                self.labelled |= dict.fromkeys(span.tag for span in sentence.labels.get(ENTITIES, ()))
        values = [
            (self.corpus.id, self.source.id, position, *sentences.as_row(sentence, self.kind))
            for position, sentence in enumerate(batch, self._size)
        ]
        return pack_rows(SentenceRow, _COLUMNS, values), match_all(batch, self.lexicon)

    def _write(self, batch: list[Sentence], rows: list[Sequence[Any]], matches: list[dict[Tokens, Matched]]) -> None:
        if not batch:
            return
        corpus, first = self.corpus, self._size
        insert_packed(SentenceRow, _COLUMNS, rows)
        written = SentenceRow.objects.filter(corpus=corpus, position__gte=first).order_by("position")
        ids = list(written.values_list("id", flat=True))
        stored = [Stored(ids[n], first + n, rows[n][_FINGERPRINT], sentence) for n, sentence in enumerate(batch)]
        self.changes.update(settle(corpus, stored, matches=dict(zip(ids, matches, strict=True))))
        self.source.size += len(batch)
        self.last_id = ids[-1]

    @property
    def _size(self) -> int:
        """Of the corpus, with the sentences that are still hidden."""
        return self.corpus.size + self.source.size

    def _refresh_statistics(self) -> None:
        if self._size > self.next_analysis:
            refresh_statistics(SentenceRow, Instance, Item)
            self.next_analysis = 4 * self._size

    def _show(self) -> None:
        source = self.source
        with self.run.batch():
            corpus = Corpus.objects.select_for_update(no_key=True).get(id=self.corpus.id)
            corpus.size += source.size
            corpus.last_sentence_id = self.last_id
            if self.kind == TWEETS:
                self._adopt_entity_types(corpus)
                self._share_late_answers(corpus)
            corpus.save(update_fields=["size", "last_sentence_id", "options"])
            if self.bundled:
                store_entries(corpus, self.bundled)
            if self.kind == TREEBANK and self.labelled:
                self._adopt_phrases(corpus)
            source.ready, source.particle_pairs = True, self.pairs
            source.save()
            tallies.apply(corpus, self.changes)
        self.bundled = []

    def _adopt_phrases(self, corpus: Corpus) -> None:
        entries = [Entry(phrase, None) for phrase in self.labelled if is_phrase(phrase)]
        if count := store_entries(corpus, entries, from_labels=True):
            self.new_candidates += count
            mark_stale(corpus)

    def _adopt_entity_types(self, corpus: Corpus) -> None:
        types = corpus.settings.entity_types
        if new := sorted(self.labelled.keys() - {UNTYPED, *types}):
            corpus.options["entity_types"] = types + new

    def _share_late_answers(self, corpus: Corpus) -> None:
        """Hidden tweets miss the answers that their twins get meanwhile."""
        answered = Label.objects.filter(id__gt=self.last_label).values("item__sentence__fingerprint")
        if twins := sentences.load(SentenceRow.objects.filter(source=self.source, fingerprint__in=answered)):
            self.changes.update(settle(corpus, twins))
