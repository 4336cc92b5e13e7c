"""Updating a corpus's phrasal verbs: reading the answers, and storing the probabilities that moved."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from importlib.metadata import version
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.db.models import Max, Min

from annotator.jobs.runner import Run
from annotator.layers.base import MODEL, TRUSTED, Finding, Matched
from annotator.layers.phrasal_verbs.rules import rule_table
from annotator.models import Instance
from annotator.models.bulk import update_rows
from annotator.services import sentences
from annotator.services.tallies import count_finding
from annotator.text.sentence import PHRASAL_VERBS, Tokens
from annotator.text.sentence import Sentence as Text
from ml.models import models_folder
from ml.routing.order import HEAD
from ml.routing.stopping import Expected
from ml.routing.verb_instances import UNKNOWN, Instances
from ml.routing.verb_queue import update_queue
from ml.routing.verbs import Opinion
from ml.routing.writing import REVISING, Overtaken, in_batches, writing
from ml.training.suggesting import is_adaptive
from ml.training.versions import draft_folder

PART = 40_000
"""Sentences in one worker's share, which is all that a process holds besides the labelled instances."""
READING = "Reading the instances"
MOVED = 0.02
"""A probability that has moved by less, and not across one half, is left as it is stored."""


class Rows(NamedTuple):
    """A part's matched instances in reading order, a column for each field."""

    id: tuple[int, ...]
    sentence_id: tuple[int, ...]
    tokens: tuple[Tokens, ...]
    phrase: tuple[str, ...]
    rule: tuple[int, ...]
    origin: tuple[str, ...]
    decision: tuple[bool | None, ...]
    probability: tuple[float | None, ...]


def update_verbs(run: Run, turn: int) -> float:
    """Returns the model's estimate of F. The parts take turns to choose the head of the queue, which is done here."""
    others = [{"start": start} for start in range(0, run.corpus.size, PART)] or [{"start": 0}]
    start = others.pop(turn % len(others))["start"]
    run.share(prepare_part, others, READING)
    rows, instances = _read(run, start)
    lessons = Instances.join([instances.labelled(), *(_read(run, **part)[1].labelled() for part in others)])
    own = _revise(run, rows, instances, lessons, HEAD)
    with draft_folder(run.corpus) as folder:
        lessons.save(path := folder / "lessons.npz")
        shared = run.share(revise_part, [part | {"lessons": str(path)} for part in others], REVISING)
    return Expected(*map(sum, zip(own, *filter(None, shared), strict=True))).f


def prepare_part(run: Run, start: int) -> None:
    with suppress(Overtaken):
        _read(run, start)


def revise_part(run: Run, start: int, lessons: str) -> None:
    if is_adaptive(run.corpus):
        with suppress(Overtaken):
            run.result = _revise(run, *_read(run, start), Instances.load(Path(lessons)), head=0)


def _revise(run: Run, rows: Rows, instances: Instances, lessons: Instances, head: int) -> Expected:
    opinion = Opinion(instances, lessons, rule_table(run.corpus.settings))
    if rows.id:
        update_queue(run, list(zip(rows.sentence_id, rows.tokens, strict=True)), opinion, head)
        _store_probabilities(run, rows, opinion)
    return opinion.expected()


def _read(run: Run, start: int) -> tuple[Rows, Instances]:
    """A part's matched instances. Their features stay in a file until the text or the lexicon changes."""
    corpus, ends = run.corpus, sentences.between(run.corpus, start, start + PART).aggregate(Min("id"), Max("id"))
    found = corpus.instances.filter(
        layer=PHRASAL_VERBS, matched=True, sentence__id__range=[*(end or 0 for end in ends.values())]
    )
    table = sorted(found.values_list(*Rows._fields), key=itemgetter(1, 2))
    rows = Rows._make(zip(*table, strict=True) if table else [()] * len(Rows._fields))
    words = "\n".join([version("goldsift"), str(corpus.created), *rows.phrase])
    content = np.array([rows.id, rows.rule]).tobytes() + words.encode()
    path = models_folder(corpus.id) / "routing" / f"{start}-{blake2b(content, digest_size=16).hexdigest()}.npz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        for old in path.parent.glob(f"{start}-*"):
            old.unlink(missing_ok=True)
        with draft_folder(corpus) as folder:
            Instances.of(_sentences(run, rows)).save(folder / path.name)
            (folder / path.name).replace(path)
    answers = [
        d if origin in TRUSTED and d is not None else UNKNOWN
        for origin, d in zip(rows.origin, rows.decision, strict=True)
    ]
    return rows, Instances.load(path)._replace(answers=np.array(answers, int))


def _sentences(run: Run, rows: Rows) -> Iterator[tuple[Text, dict[Tokens, Matched]]]:
    matched: dict[int, dict[Tokens, Matched]] = defaultdict(dict)
    for sentence_id, tokens, phrase, rule in zip(rows.sentence_id, rows.tokens, rows.phrase, rows.rule, strict=True):
        matched[sentence_id][tokens] = Matched(phrase, rule)
    done = 0
    for ids in in_batches(matched):
        run.progress(done / len(matched), READING)
        loaded = sentences.by_id(ids)
        if len(loaded) < len(ids):
            raise Overtaken
        yield from ((stored.sentence, matched[stored.id]) for stored in loaded)
        done += len(ids)


def _store_probabilities(run: Run, rows: Rows, opinion: Opinion) -> None:
    old, new = np.array(rows.probability, float), opinion.probabilities.round(4)
    steady = (abs(new - old) < MOVED) & ((new >= 0.5) == (old >= 0.5))
    moved: dict[int, dict[int, float]] = defaultdict(dict)
    for index in np.flatnonzero(opinion.unknown & ~steady).tolist():
        moved[rows.sentence_id[index]][rows.id[index]] = float(new[index])
    done = 0
    for ids in in_batches(moved):
        run.progress(done / len(moved), REVISING)
        probabilities = {pk: probability for at in ids for pk, probability in moved[at].items()}
        with writing(run, ids) as batch:
            turned = set()
            stored = Instance.objects.filter(id__in=probabilities).values_list("id", "sentence_id", *Finding._fields)
            for pk, sentence_id, *fields in stored:
                finding, probability = Finding(*fields), probabilities[pk]
                # The tallies count a model's decisions by their confidence.
                count_finding(batch.changes, PHRASAL_VERBS, finding, -1)
                count_finding(batch.changes, PHRASAL_VERBS, finding._replace(probability=probability), 1)
                if finding.origin != MODEL or finding.decision != (probability >= 0.5):
                    turned.add(sentence_id)
            update_rows(Instance, ["probability"], [(probability, pk) for pk, probability in probabilities.items()])
            batch.settle(PHRASAL_VERBS, turned)
        done += len(ids)
