"""Filling open items with a detector's suggestions, and putting the most useful first."""

import math
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from annotator.jobs.runner import Run
from annotator.models import Corpus, Item
from annotator.models.bulk import update_rows
from annotator.services import sentences
from annotator.text.sentence import Span, Tokens, span_as_json
from ml.detectors.base import Detector, Prediction
from ml.detectors.catalogue import load_detector, save_detector
from ml.training.versions import draft_folder, live_version, open_version

PART = 10_000
"""Items in one worker's share."""
MESSAGE = "Updating suggestions"


def is_adaptive(corpus: Corpus) -> bool:
    return corpus.settings.routing == "adaptive"


def apply_live(run: Run, layer: str, only_new: bool = False) -> None:
    """Let the live version suggest, unless adaptive routing has charge of the items."""
    run.corpus.refresh_from_db()
    if is_adaptive(run.corpus) or not _waiting(run.corpus, layer, only_new).exists():
        return
    if version := live_version(run.corpus, layer):
        score_items(run, layer, open_version(version), only_new)


def score_items(run: Run, layer: str, detector: Detector, only_new: bool = False) -> int:
    """Set the suggestion, confidence and rank of the layer's open queue items. Returns how many there are."""
    ids = list(_waiting(run.corpus, layer, only_new).order_by("id").values_list("id", flat=True))
    if len(ids) <= PART:
        _score(run, layer, detector, ids)
        return len(ids)
    with draft_folder(run.corpus) as folder:
        save_detector(detector, folder)
        shared = {"layer": layer, "folder": str(folder)}
        run.share(score_part, [shared | {"ids": ids[at : at + PART]} for at in range(0, len(ids), PART)], MESSAGE)
    return len(ids)


def score_part(run: Run, layer: str, folder: str, ids: list[int]) -> None:
    _score(run, layer, load_detector(Path(folder)), ids)


def _waiting(corpus: Corpus, layer: str, only_new: bool) -> QuerySet[Item]:
    items = corpus.items.filter(layer=layer, purpose=Item.QUEUE, state=Item.OPEN, reopened=False)
    return items.filter(confidence=None) if only_new else items


def _score(run: Run, layer: str, detector: Detector, ids: list[int]) -> None:
    remaining, done = iter(ids), 0
    while some := list(islice(remaining, sentences.BATCH)):
        run.progress(done / len(ids), MESSAGE)
        items = list(Item.objects.filter(id__in=some).order_by("id").values_list("id", "sentence_id", "options"))
        batch = sentences.by_id({item[1] for item in items})
        predictions = detector.predict([stored.sentence for stored in batch])
        by_id = {stored.id: prediction for stored, prediction in zip(batch, predictions, strict=True)}
        rows = [(*_advice(by_id[at], list(map(tuple, options))), pk) for pk, at, options in items if at in by_id]
        with run.batch():
            if is_adaptive(Corpus.objects.get(id=run.corpus.id)):
                return
            sentences.lock(batch)
            update_rows(Item, ["suggestion", "confidence", "rank"], rows)
        done += len(some)


def _advice(prediction: Prediction, options: Sequence[Tokens]) -> tuple[list[dict[str, Any]], float, float]:
    """An item's suggestion, confidence and rank. The most useful item is the one with the most expected errors."""
    spans: list[Span] = prediction.spans
    risk, confidence = prediction.risk, math.exp(-prediction.risk)
    if options:
        spans = [span for span in spans if span.tokens in options]
        chosen = {span.tokens for span in spans}
        doubts = [abs((tokens in chosen) - prediction.scores.get(tokens, tokens in chosen)) for tokens in options]
        risk, confidence = sum(doubts), math.prod(1 - doubt for doubt in doubts)
    return [span_as_json(span) for span in spans], float(confidence), -float(risk)
