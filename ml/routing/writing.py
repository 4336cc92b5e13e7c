"""How an update writes: a few sentences at a time under their lock, so that annotators never wait long."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from annotator.jobs.runner import Run
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus
from annotator.services import sentences, tallies
from annotator.services.settling import settle

BATCH = 400
REVISING = "Revising the model's decisions"


class Overtaken(Exception):
    """The routing was switched, or text deleted, during an update. That change brings an update of its own."""


class Writing(NamedTuple):
    corpus: Corpus  # as it is now
    changes: tallies.Changes

    def settle(self, layer: str, sentence_ids: Collection[int]) -> None:
        if sentence_ids:
            loaded = sentences.by_id(sentence_ids)
            self.changes.update(settle(self.corpus, loaded, layer=LAYERS[layer]))


def in_batches(ids: Iterable[int]) -> Iterator[list[int]]:
    ordered = sorted(ids)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))


@contextmanager
def writing(run: Run, sentence_ids: Collection[int]) -> Iterator[Writing]:
    with run.batch():
        corpus = Corpus.objects.get(id=run.corpus.id)
        if corpus.settings.routing != run.corpus.settings.routing:
            raise Overtaken
        sentences.lock_ids(sentence_ids)
        yield (open_batch := Writing(corpus, Counter()))
        tallies.apply(corpus, open_batch.changes)
