"""Adjudication: the items that wait for a reviewer, any item's history, and any sentence's decisions."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from annotator.formats.records import Record
from annotator.layers.base import Layer
from annotator.layers.catalogue import LAYERS
from annotator.models import Item, Label, Role
from annotator.reports.history import disputed, item_history
from annotator.reports.items import present
from annotator.reports.records import record_at
from annotator.services import reviewing
from annotator.services.access import item_for
from annotator.services.gold import add_gold
from annotator.text.sentence import PHRASAL_VERBS, Span, spans_from_json
from frontend import span_forms
from frontend.pages import Page, corpus_page
from frontend.span_forms import describe_span, read_number, read_spans

_DEEDS = {
    Label.ANSWER: "answered",
    Label.FLAG: "flagged it",
    Label.UNDO: "took that back",
    Label.RULING: "ruled",
    Label.REOPEN: "sent it back",
}


@corpus_page(Role.REVIEWER, "review", methods=("GET",))
def review(page: Page) -> HttpResponse:
    counts = {layer: disputed(page.corpus, layer.name).count() for layer in page.layers()}
    layer = page.layer(page.request.GET.get("layer") or next((each.name for each, n in counts.items() if n), None))
    waiting = disputed(page.corpus, layer.name)
    item = waiting.filter(id__gt=read_number(page.request.GET.get("after", "0"))).first() or waiting.first()
    shown = _item_context(page, item) if item else {}
    shown.update(layer=layer, counts=counts.items(), waiting=counts.get(layer))
    return page.render("review", **shown)


@corpus_page(Role.REVIEWER, "review")
def item_page(page: Page, item_id: int) -> HttpResponse:
    item, form = item_for(page.user, item_id, Role.REVIEWER), page.request.POST
    if item.corpus_id != page.corpus.id:
        raise Http404
    if not page.posted:
        return page.render("review", **_item_context(page, item))
    if "gold" in form:
        add_gold(page.corpus, item.layer, [(item.sentence_id, () if item.whole else item.option_tokens)])
        return page.done("This is now a gold question. Settings has the share of them that annotators get.")
    spans, kind = read_spans(form), Label.REOPEN if "send_back" in form else Label.RULING
    if "pick" in form:
        votes = {vote["user"]: vote["spans"] for vote in item_history(item)["votes"]}
        spans = spans_from_json(votes.get(form.get("pick"), []))
    reviewing.act_on_item(
        item=item,
        user=page.user,
        kind=kind,
        version=read_number(form.get("version")),
        spans=spans if kind == Label.RULING else (),
        comment=form.get("comment", ""),
    )
    if "in_queue" not in form:
        return page.done("Saved.")
    return redirect(f"{reverse('review', args=[page.corpus.name])}?layer={item.layer}&after={item.id}&last={item.id}")


def _item_context(page: Page, item: Item) -> dict[str, Any]:
    shown, history, layer = present(page.corpus, [item])[0], item_history(item), LAYERS[item.layer]
    tokens = shown["sentence"]["tokens"]
    answers = {
        vote["user"]: spans_from_json(vote["spans"]) for vote in history["votes"] if vote["kind"] == Label.ANSWER
    }
    given = [span for spans in answers.values() for span in spans]
    contested = {span for span in given if not all(span in spans for spans in answers.values())}
    differing = {index for span in contested for index in span.tokens}
    options = [Span(option["tokens"], option["tag"]) for option in shown["options"]]
    decided = spans_from_json(item.answer or [])
    ticked = decided if item.answer is not None else [span for span in given if span not in contested]
    return {
        "layer": layer,
        "item": history,
        "sentence": shown["sentence"],
        "words": span_forms.marked_words(tokens, options),
        "decided": [describe_span(tokens, span) for span in decided],
        "answers": [
            {
                "user": user,
                "words": span_forms.marked_words(tokens, spans, differing),
                "spans": [(describe_span(tokens, span), span in contested) for span in spans],
            }
            for user, spans in answers.items()
        ],
        "flags": [vote for vote in history["votes"] if vote["kind"] == Label.FLAG],
        "events": [
            event
            | {
                "deed": _DEEDS[event["kind"]],
                "spans": [describe_span(tokens, s) for s in spans_from_json(event["spans"])],
            }
            for event in history["history"]
        ],
        "editor": _editor(page, layer, tokens, [*options, *given, *decided], ticked),
    }


def _editor(page: Page, layer: Layer, tokens: list[str], offered: list[Span], ticked: list[Span]) -> dict[str, Any]:
    return {
        "layer": layer.name,
        "tokens": tokens,
        "tags": list(layer.tags(page.corpus.settings)),
        "rows": span_forms.choices(tokens, offered, {span.tokens for span in ticked}),
    }


@corpus_page(Role.REVIEWER, "concordance")
def sentence_page(page: Page, position: int) -> HttpResponse:
    record, form = record_at(page.corpus, position), page.request.POST
    if not page.posted:
        parts = [_layer_context(page, record, LAYERS[name]) for name in record.findings]
        return page.render("sentence", record=record, parts=parts, has_next=position + 1 < page.corpus.size)
    layer, version, comment = page.layer(form.get("layer")), read_number(form.get("version")), form.get("comment", "")
    by: dict[str, Any] = {"corpus": page.corpus, "user": page.user, "layer": layer, "comment": comment}
    if "reopen" in form:
        tokens = span_forms.read_tokens(form.get("reopen", ""))
        reviewing.reopen(**by, sentence_id=record.sentence_id, tokens=tokens, version=version)
        return page.done("It is undecided again, and first in the annotators' queue.")
    spans, options = read_spans(form), []
    if layer.name == PHRASAL_VERBS:  # Only what the reviewer changed, so that the rest keeps its origin.
        now = {(span.tokens, span.tag) for span in record.spans(layer.name)} if layer.name in record.findings else set()
        open_ones = {finding.tokens for finding in record.findings.get(layer.name, ()) if finding.decision is None}
        options = sorted(open_ones | {tokens for tokens, _ in now ^ {(span.tokens, span.tag) for span in spans}})
        if not options:
            return page.done("Nothing was changed.")
        spans = [span for span in spans if span.tokens in options]
    reviewing.rule_on_many(**by, rulings=[reviewing.Ruling(record.sentence_id, version, options, spans)])
    return page.done("Your ruling was saved.")


def _layer_context(page: Page, record: Record, layer: Layer) -> dict[str, Any]:
    findings, spans = record.findings[layer.name], record.spans(layer.name)
    offered = [finding.span() for finding in findings if finding.tokens]
    tokens = span_forms.told_apart(record.sentence.tokens, offered)
    return {
        "layer": layer,
        "words": span_forms.marked_words(tokens, spans),
        "rest": next((finding for finding in findings if not finding.tokens), None),
        "findings": [(f, describe_span(tokens, f.span()), " ".join(map(str, f.tokens))) for f in findings if f.tokens],
        "version": reviewing.versions([record.sentence_id], layer.name)[record.sentence_id],
        "asked": Item.objects.filter(sentence_id=record.sentence_id, layer=layer.name)
        .exclude(version=0)
        .order_by("id"),
        "editor": _editor(page, layer, tokens, offered, spans),
    }


urlpatterns = [
    path("c/<corpus:name>/review/", review, name="review"),
    path("c/<corpus:name>/items/<int:item_id>/", item_page, name="item"),
    path("c/<corpus:name>/sentences/<int:position>/", sentence_page, name="sentence"),
]
