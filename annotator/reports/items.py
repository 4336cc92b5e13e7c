"""Items as the annotator's screen and REST clients get them."""

from collections.abc import Sequence
from typing import Any

from annotator.layers.base import Finding
from annotator.layers.phrasal_verbs.layer import tag_in_scheme
from annotator.layers.phrasal_verbs.matching import describe, verb_of
from annotator.layers.phrasal_verbs.rules import ROWS, SCHEMES, rule_table
from annotator.models import Corpus, Item, Label, Sentence
from annotator.services import sentences
from annotator.services.sentences import Stored
from annotator.services.settling import stored_findings
from annotator.text.sentence import PHRASAL_VERBS, Tokens

_WHY = {
    "conflict": "These readings share words, so the rule table cannot choose. More than one may be right.",
    "model": "The model is unsure here, and your answer will teach it most.",
}


def present(corpus: Corpus, items: Sequence[Item], suggestions: Sequence[Any] | None = None) -> list[dict[str, Any]]:
    """A spot check is blind: it comes with no rule, reason or suggestion, nor the tree that the rule read."""
    loaded = sentences.by_id([item.sentence_id for item in items])
    by_id = {stored.id: stored for stored in loaded}
    findings = stored_findings([stored for stored in loaded if stored.sentence.syntax], PHRASAL_VERBS)
    neighbours = _neighbours(corpus, loaded)
    shown = []
    for item, suggestion in zip(items, suggestions or [None] * len(items), strict=True):
        stored, blind = by_id[item.sentence_id], item.purpose == Item.SPOT_CHECKS
        sentence, known = stored.sentence, findings[stored.id]
        options = [_option(corpus, stored, tokens, known.get(tokens), blind) for tokens in item.option_tokens]
        shown.append(
            {
                "id": item.id,
                "layer": item.layer,
                "sentence": {
                    "id": sentence.id,
                    "position": stored.position,
                    "tokens": sentence.tokens,
                    "text": sentence.text,
                    "offsets": sentence.offsets,
                    "document": sentence.document,
                    "before": neighbours.get((sentence.document, stored.position - 1)),
                    "after": neighbours.get((sentence.document, stored.position + 1)),
                    "syntax": None if blind else sentence.syntax,
                },
                "options": options,
                "whole": item.whole,
                "why": None if blind else _why(item, options),
                "suggestion": None if blind else suggestion,
            }
        )
    return shown


def _neighbours(corpus: Corpus, loaded: list[Stored]) -> dict[tuple[str, int], str]:
    near = [
        s.position + step for s in loaded for step in (-1, 1) if s.sentence.syntax and s.position + step < corpus.size
    ]
    rows = Sentence.objects.filter(corpus=corpus, position__in=near).values_list("document", "position", "text")
    return {(document, position): text for document, position, text in rows}


def _option(
    corpus: Corpus, stored: Stored, tokens: Tokens, known: tuple[int, Finding] | None, blind: bool
) -> dict[str, Any]:
    if known and known[1].rule:
        phrase, rule = known[1].phrase, known[1].rule
    else:  # Its candidate has been retired since.
        match = describe(stored.sentence, tokens)
        phrase, rule = match.phrase, match.rule
    settings = corpus.settings
    tag = SCHEMES[settings.scheme].tags[0] if blind else tag_in_scheme("", "", rule, settings)
    option = {"tokens": tokens, "tag": tag, "phrase": phrase, "verb": verb_of(stored.sentence, tokens)}
    return option if blind else option | {"rule": rule, "verdict": rule_table(settings)[rule], "why": ROWS[rule].reason}


def _why(item: Item, options: list[dict[str, Any]]) -> str | None:
    if item.reopened:
        note = item.labels.filter(kind=Label.REOPEN).order_by("id").last()
        return f"A reviewer sent this back. {note.comment if note else ''}".strip()
    if item.reason in _WHY:
        return _WHY[item.reason]
    if item.whole or not options:
        return None
    return options[0]["why"] if len(options) == 1 else _WHY["conflict"]
