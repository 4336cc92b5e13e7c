"""Reading a corpus's decisions, for exports and training."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from django.http import Http404

from annotator.formats.records import Record
from annotator.layers.base import TREEBANK, TWEETS, Finding
from annotator.layers.catalogue import layers_of
from annotator.models import Corpus
from annotator.services import sentences
from annotator.services.sentences import Stored
from annotator.services.settling import instance_rows

_LAYERS = {kind: [layer.name for layer in layers_of(kind)] for kind in (TREEBANK, TWEETS)}


def with_findings(batch: Sequence[Stored], *, with_model: bool = True) -> list[Record]:
    findings: dict[int, dict[str, list[Finding]]] = {
        stored.id: {layer: [] for layer in _LAYERS[stored.kind]} for stored in batch
    }
    for row in sorted(instance_rows(findings), key=itemgetter(3)):
        finding = Finding._make(row[3:])
        findings[row[1]][row[2]].append(finding if with_model else finding.without_model())
    return [Record(stored.position, stored.sentence, findings[stored.id], stored.id) for stored in batch]


def read_records(
    corpus: Corpus, *, with_model: bool = True, syntax: bool = False, original: bool = False
) -> Iterator[Record]:
    """Every sentence in import order, in flat memory."""
    for batch in sentences.batches(corpus, syntax=syntax, original=original):
        yield from with_findings(batch, with_model=with_model)


def record_at(corpus: Corpus, position: int) -> Record:
    sentences.refuse_while_deleting(corpus)
    if position >= corpus.size:
        raise Http404(f"There is no sentence at position {position}; the corpus has {corpus.size:,}.")
    return with_findings(sentences.load(sentences.between(corpus, position, position + 1)))[0]
