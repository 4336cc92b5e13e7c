"""The data card's facts. It goes out with the stand-off form too, so it quotes no text and names no annotator."""

from collections import Counter
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from django.utils import timezone

from annotator.formats.records import Record
from annotator.layers.base import ORIGINS
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Source
from annotator.releases import standoff
from annotator.releases.splits import SPLITS, Division
from annotator.reports.progress import summary
from annotator.reports.quality import quality

DATA, README = "card.json", "README.md"
_SETTINGS = ("scheme", "routing", "votes", "overlap")

Card = dict[str, Any]


@dataclass
class Counts:
    """Of what was written."""

    sentences: Counter[str] = field(default_factory=Counter)  # by split
    tokens: Counter[str] = field(default_factory=Counter)
    spans: Counter[tuple[str, str]] = field(default_factory=Counter)  # by layer and split
    origins: Counter[tuple[str, str]] = field(default_factory=Counter)  # spans, by layer and origin
    undecided: Counter[str] = field(default_factory=Counter)  # sentences, by layer
    omitted: dict[str, dict[str, int]] = field(default_factory=dict)  # file -> reason -> sentences

    def add(self, record: Record, split: str) -> None:
        self.sentences[split] += 1
        self.tokens[split] += len(record.sentence.tokens)
        for layer in record.findings:
            self.undecided[layer] += not record.is_decided(layer)
            for span in record.spans(layer):
                self.spans[layer, split] += 1
                self.origins[layer, span.origin] += 1


def make_card(corpus: Corpus, name: str, sources: list[Source], division: Division, counts: Counts) -> Card:
    state = summary(corpus)
    return {
        "corpus": corpus.name,
        "name": name,
        "created": timezone.now().isoformat(timespec="seconds"),
        "goldsift": version("goldsift"),
        "standoff_version": standoff.VERSION,
        "sentences": corpus.size,
        "candidates": state["candidates"],
        "sources": [{"name": s.name, "kind": s.kind, "sentences": s.size, "sha256": s.digest} for s in sources],
        "settings": {key: state["settings"][key] for key in _SETTINGS},
        "layers": {layer: _layer(corpus, layer, facts, counts) for layer, facts in state["layers"].items()},
        "splits": {
            split: {
                "sentences": counts.sentences[split],
                "tokens": counts.tokens[split],
                "spans": {layer: counts.spans[layer, split] for layer in state["layers"]},
            }
            for split in SPLITS
        },
        "cut_documents": division.cut_documents,
        "texts_in_several_splits": {"short": division.shared_short, "other": division.shared_telling},
        "omitted": counts.omitted,
    }


def _layer(corpus: Corpus, name: str, facts: dict[str, Any], counts: Counts) -> dict[str, Any]:
    layer, people = LAYERS[name], quality(corpus, name)
    return {
        "title": layer.title,
        "tags": list(layer.tags(corpus.settings)),
        "conventions": layer.conventions(corpus.settings),
        "sentences": facts["sentences"],
        "undecided_sentences": counts.undecided[name],
        "spans_by_origin": {origin: counts.origins[name, origin] for origin in ORIGINS},
        "decisions_by_origin": facts["by_origin"],
        "read_in_full_by_origin": facts["read_in_full"],
        "rules": facts.get("rules", []),
        "annotators": len(people["annotators"]),
        "agreement": {"items": people["shared_items"], **people["overall"]} if people["shared_items"] else None,
        "estimate": facts["estimate"],
    }
