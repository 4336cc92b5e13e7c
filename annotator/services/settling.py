"""The one place where decisions are made: from rules, files, models and answers, again whenever one of them changes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotator.layers.base import ADJUDICATED, IMPORTED, MODEL, TRUSTED, Answer, Finding, Layer, Matched, Question
from annotator.layers.catalogue import layers_of
from annotator.models import Corpus, Instance, Item
from annotator.models.bulk import delete_rows, insert_rows, update_rows
from annotator.models.prepared import prepared
from annotator.services.sentences import Stored
from annotator.services.tallies import Changes, count_finding, count_item
from annotator.text.sentence import Tokens, spans_from_json

Matches = Mapping[int, Mapping[Tokens, Matched]]
"""By sentence id."""

_NEW_ITEM = ("corpus", "sentence", "layer", "purpose", "reason", "options", "whole", "state")


@dataclass(slots=True)
class _Asked:
    """As much of an Item as settling needs."""

    id: int | None
    sentence_id: int
    options: Any
    state: str = Item.OPEN
    purpose: str = Item.QUEUE
    reason: str = ""
    whole: bool = False
    answer: Any = None
    origin: str = ""
    reopened: bool = False
    version: int = 0
    suggestion: Any = None
    confidence: float | None = None


_ITEM_COLUMNS = ("layer", *_Asked.__slots__)


def settle(
    corpus: Corpus, sentences: Sequence[Stored], *, layer: Layer | None = None, matches: Matches | None = None
) -> Changes:
    """Bring the sentences' instances and items in line with the evidence.

    Call it in a transaction that has locked the sentences, and apply the changes it returns to the tallies.
    Without `matches`, the stored ones stand.
    """
    changes: Changes = Counter()
    for kind in {stored.kind for stored in sentences}:
        of_kind = [stored for stored in sentences if stored.kind == kind]
        for each in layers_of(kind):
            if layer in (None, each):
                _Settlement(corpus, each, changes).run(of_kind, matches)
    return changes


@prepared
def instance_rows(sentence_ids: Collection[int]) -> QuerySet[Any]:
    """The id, sentence id and layer of each instance in the sentences, then its Finding."""
    return Instance.objects.filter(sentence_id__in=sentence_ids).values_list(
        "id", "sentence_id", "layer", *Finding._fields
    )


# These two leave the item's corpus and layer open, or SQLite would choose the queue's index and scan the corpus.
@prepared
def _own_items(sentence_ids: Collection[int]) -> QuerySet[Any]:
    return Item.objects.filter(sentence_id__in=sentence_ids).values_list("sentence_id", *_ITEM_COLUMNS)


@prepared
def _twins_items(corpus_id: int, fingerprints: Collection[int]) -> QuerySet[Any]:
    items = Item.objects.filter(sentence__corpus=corpus_id, sentence__fingerprint__in=fingerprints)
    return items.values_list("sentence__fingerprint", *_ITEM_COLUMNS)


def stored_findings(sentences: Sequence[Stored], layer: str) -> dict[int, dict[Tokens, tuple[int, Finding]]]:
    """Sentence id -> tokens -> the instance's id and content."""
    found: dict[int, dict[Tokens, tuple[int, Finding]]] = defaultdict(dict)
    for row in instance_rows([stored.id for stored in sentences]):
        if row[2] == layer:
            found[row[1]][row[3]] = row[0], Finding._make(row[3:])
    return found


class _Settlement:
    """One layer of some sentences of one kind."""

    def __init__(self, corpus: Corpus, layer: Layer, changes: Changes) -> None:
        self.corpus_id, self.settings, self.layer, self.changes = corpus.id, corpus.settings, layer, changes
        self.added: list[tuple[Any, ...]] = []
        self.changed: list[tuple[Any, ...]] = []
        self.dropped: list[int] = []
        self.new_items: list[tuple[Any, ...]] = []
        self.new_states: list[tuple[str, int | None]] = []

    def run(self, sentences: Sequence[Stored], matches: Matches | None) -> None:
        before = stored_findings(sentences, self.layer.name)
        items = self._load_items(sentences)
        for stored in sentences:
            old = before.get(stored.id, {})
            # Tweets with identical tokens share their items.
            shared = items[stored.id if stored.fingerprint is None else stored.fingerprint]
            matched = self._matched(old, None if matches is None else matches.get(stored.id, {}))
            answers = self._answers(stored, shared)
            findings, questions = self.layer.decide(stored.sentence, matched, answers, self.settings)
            if findings or old:
                self._store(stored.id, old, findings)
            if questions or shared:
                self._ask(stored.id, shared, questions, findings)
        insert_rows(Instance, ("corpus", "sentence", "layer", *Finding._fields), self.added)
        update_rows(Instance, Finding._fields, self.changed)
        delete_rows(Instance, self.dropped)
        insert_rows(Item, _NEW_ITEM, self.new_items)
        update_rows(Item, ["state"], self.new_states)

    def _load_items(self, sentences: Sequence[Stored]) -> dict[int, list[_Asked]]:
        if sentences[0].fingerprint is None:
            rows = _own_items([stored.id for stored in sentences])
        else:
            rows = _twins_items(self.corpus_id, {stored.fingerprint for stored in sentences})
        items: dict[int, list[_Asked]] = defaultdict(list)
        for key, layer, *fields in rows:
            item = _Asked(*fields)
            if layer == self.layer.name and item.purpose != Item.GOLD:
                item.options = tuple(map(tuple, item.options))
                items[key].append(item)
        return items

    @staticmethod
    def _matched(
        old: Mapping[Tokens, tuple[int, Finding]], new: Mapping[Tokens, Matched] | None
    ) -> Mapping[Tokens, Matched]:
        kept = {t: Matched(f.phrase, f.rule, f.probability) for t, (_, f) in old.items() if f.matched and f.rule}
        if new is None or not kept:
            return kept if new is None else new
        return {t: m._replace(probability=kept[t].probability) if t in kept else m for t, m in new.items()}

    def _answers(self, stored: Stored, items: list[_Asked]) -> list[Answer]:
        """Weakest first: a model's, a twin's, the file's, then this sentence's own; rulings last, then by time."""
        guessed: list[Answer] = []
        borrowed: list[Answer] = []
        own: list[Answer] = []
        for item in sorted(items, key=lambda item: (item.origin == ADJUDICATED or item.reopened, item.version)):
            if item.answer is not None or item.reopened:
                spans = None if item.answer is None else spans_from_json(item.answer)
                answer = Answer(spans, item.origin, item.whole, item.options, item.id)
                (own if item.sentence_id == stored.id else borrowed).append(answer)
            elif self.settings.routing == "adaptive" and item.suggestion is not None and not item.options:
                guessed.append(Answer(spans_from_json(item.suggestion), MODEL, True, confidence=item.confidence))
        in_file = stored.sentence.labels.get(self.layer.name)
        return [*guessed, *borrowed, *([] if in_file is None else [Answer(in_file, IMPORTED, True)]), *own]

    def _store(self, sentence_id: int, old: dict[Tokens, tuple[int, Finding]], findings: list[Finding]) -> None:
        name = self.layer.name
        for finding in findings:
            pk, previous = old.pop(finding.tokens, (None, None))
            if finding == previous:
                continue
            count_finding(self.changes, name, finding, 1)
            if previous is None:
                self.added.append((self.corpus_id, sentence_id, name, *finding))
            else:
                count_finding(self.changes, name, previous, -1)
                self.changed.append((*finding, pk))
        for pk, previous in old.values():
            count_finding(self.changes, name, previous, -1)
            self.dropped.append(pk)

    def _ask(self, sentence_id: int, items: list[_Asked], questions: list[Question], findings: list[Finding]) -> None:
        """Open an item for each question that has none, and withdraw the ones that nobody needs any more."""
        unasked = {question.options: question.reason for question in questions}
        for item in items:
            if item.purpose != Item.QUEUE or item.answer is not None:
                continue
            if unasked.pop(item.options, None):
                if item.state == Item.WITHDRAWN:
                    self._move(item, Item.OPEN)
            elif item.state == Item.OPEN and item.sentence_id == sentence_id and not self._wanted(item, findings):
                self._move(item, Item.WITHDRAWN)
        for options, reason in unasked.items():
            name = self.layer.name
            self.new_items.append(
                (self.corpus_id, sentence_id, name, Item.QUEUE, reason, options, not options, Item.OPEN)
            )
            count_item(self.changes, name, Item.QUEUE, None, Item.OPEN)
            items.append(_Asked(None, sentence_id, options))

    def _wanted(self, item: _Asked, findings: list[Finding]) -> bool:
        """Reviewers and adaptive routing also ask what the rule table would not."""
        return item.reopened or (
            item.reason == "model"
            and self.settings.routing == "adaptive"
            and any(finding.tokens in item.options and finding.origin not in TRUSTED for finding in findings)
        )

    def _move(self, item: _Asked, state: str) -> None:
        count_item(self.changes, self.layer.name, item.purpose, item.state, state)
        item.state = state
        self.new_states.append((state, item.id))
