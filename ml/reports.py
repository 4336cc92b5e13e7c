"""Stored analyses, joined with the sentences as they stand now."""

from collections.abc import Iterable, Sequence
from typing import Any

from annotator.layers.base import TRUSTED
from annotator.models import Corpus
from ml.consistency.occurrences import MARKED, UNMARKED
from ml.examples import findings_by_id
from ml.models import Report

Place = dict[str, Any]
"""Has at least a sentence's id as `sentence`, and `tokens`."""


def find_report(corpus: Corpus, layer: str, kind: str) -> Report | None:
    return Report.objects.filter(corpus=corpus, layer=layer, kind=kind).first()


def with_sentences(corpus: Corpus, places: Sequence[Place]) -> list[Place]:
    """Each with its sentence as a queue item has it. Those whose sentence was deleted are left out."""
    sentences = _sentences(corpus, places)
    return [place | {"sentence": sentences[place["sentence"]]} for place in places if place["sentence"] in sentences]


def _sentences(corpus: Corpus, places: Iterable[Place]) -> dict[int, dict[str, Any]]:
    rows = corpus.sentences.filter(id__in={place["sentence"] for place in places})
    fields = rows.values_list("id", "name", "position", "tokens")
    return {pk: {"id": name, "position": position, "tokens": tokens} for pk, name, position, tokens in fields}


def current_suspects(corpus: Corpus, report: Report) -> list[Place]:
    """The report's suspects, without those that have been corrected since, or whose only grounds have."""
    suspects = report.content["suspects"]
    places = [place for suspect in suspects for place in (suspect, *suspect["rivals"])]
    sentences = _sentences(corpus, places)
    findings = findings_by_id(list(sentences), report.layer)

    def stands(place: Place) -> bool:
        own = next((f for f in findings[place["sentence"]] if f.tokens == tuple(place["tokens"])), None)
        if place["sentence"] not in sentences or (own and own.origin not in TRUSTED):
            return False
        return place["label"] in ((MARKED, own.tag) if own and own.decision else (UNMARKED,))

    def shown(place: Place) -> Place:
        tag = None if place["label"] in (MARKED, UNMARKED) else place["label"]
        fields = {key: value for key, value in place.items() if key != "label"}
        return fields | {"sentence": sentences[place["sentence"]], "marked": place["label"] != UNMARKED, "tag": tag}

    rows = [shown(s) | {"rivals": [shown(r) for r in s["rivals"] if stands(r)]} for s in suspects if stands(s)]
    return [row for row in rows if row["rivals"] or row["doubt"] is not None]
