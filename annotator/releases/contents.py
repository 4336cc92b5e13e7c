"""What goes into a release's two zips. The caller holds the snapshot."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import orjson

from annotator.formats.files import InputFile
from annotator.formats.records import Record
from annotator.formats.writers import WRITERS
from annotator.formats.writing import WriteOptions
from annotator.layers.base import TREEBANK, TWEETS
from annotator.layers.catalogue import LAYERS, layers_of
from annotator.models import Corpus, Sentence
from annotator.releases import standoff
from annotator.releases.archive import Archive
from annotator.releases.card import DATA, README, Card, Counts, make_card
from annotator.releases.card_text import card_markdown
from annotator.releases.splits import SPLITS, Placement, Text, divide
from annotator.reports.guidelines import guidelines_source
from annotator.reports.records import read_records, with_findings
from annotator.services import sentences
from annotator.services.exporting import FILE_TYPES, export_corpus, export_records

WHOLE = "corpus.jsonl"
_SPLIT_FORMATS = ("cupt", "conllu", "bio", "norm")


class Contents:
    def __init__(self, corpus: Corpus, earlier: Placement, progress: Callable[[float, str], None]) -> None:
        self.corpus, self.progress, self.counts = corpus, progress, Counts()
        self.sources = list(corpus.sources.defer("particle_pairs").order_by("id"))
        self.kinds = {source.kind for source in self.sources}
        progress(0, "Dividing into train, dev and test")
        self.division = divide(self._texts(), earlier)

    def write(self, name: str, full: Archive, bare: Archive) -> Card:
        corpus, options = self.corpus, WriteOptions(self.corpus.settings)
        self.progress(0.1, "Writing the stand-off form")
        bare.add(standoff.FILE, self._standoff())
        self.progress(0.2, f"Writing {WHOLE}")
        full.add(WHOLE, export_corpus(corpus, "jsonl").chunks())
        formats = ["jsonl", *(f for f in _SPLIT_FORMATS if LAYERS[WRITERS[f].layer].source_kind in self.kinds)]
        for done, format_name in enumerate(formats):
            for split in SPLITS:
                file = split + FILE_TYPES[format_name][0]
                self.progress(0.3 + 0.6 * done / len(formats), f"Writing {file}")
                export = export_records(self._records(split, in_full=format_name in WRITERS), format_name, options)
                full.add(file, export.chunks())
                if export.omissions.total:
                    self.counts.omitted[file] = dict(export.omissions.reasons)
        self.progress(0.9, "Writing the data card")
        for table in ("instances", "lexicon") if TREEBANK in self.kinds else ():
            full.add(f"{table}.csv", export_corpus(corpus, table).chunks())
        for layer in (layer for kind in sorted(self.kinds) for layer in layers_of(kind)):
            full.add(f"guidelines-{layer.name}.md", [guidelines_source(corpus, layer).encode()])
        card = make_card(corpus, name, self.sources, self.division, self.counts)
        for archive in (full, bare):
            archive.add(README, [card_markdown(card).encode()])
            archive.add(DATA, [orjson.dumps(card, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)])
        return card

    def _texts(self) -> Iterator[Text]:
        """Where a file of tweets names no documents, readers give its own name instead."""
        sources = {source.pk: source for source in self.sources}
        stems = {
            source.pk: InputFile.from_bytes(source.name, b"").stem for source in self.sources if source.kind == TWEETS
        }
        rows = self.corpus.sentences.order_by("position").values_list("source_id", "document", "tokens")
        for source_id, document, tokens in rows.iterator():
            yield Text(sources[source_id].kind, None if document == stems.get(source_id) else document, tokens)

    def _standoff(self) -> Iterator[bytes]:
        records = read_records(self.corpus)
        for index, source in enumerate(self.sources):
            for place, record in enumerate(islice(records, source.size), 1):
                split = SPLITS[self.division.by_position[record.position]]
                self.counts.add(record, split)
                yield standoff.to_line(record, source.kind, index, place, split)

    def _records(self, split: str, *, in_full: bool) -> Iterable[Record]:
        positions = self.division.positions(split)
        while batch := list(islice(positions, sentences.BATCH)):
            rows = Sentence.objects.filter(corpus=self.corpus, position__in=batch)
            yield from with_findings(sentences.load(rows, syntax=in_full, original=in_full))
