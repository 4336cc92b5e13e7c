"""Search, and deciding many lines at once."""

from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import path

from annotator.api.concordance import SearchSerializer
from annotator.errors import GoldsiftError
from annotator.layers.base import ORIGINS, Layer
from annotator.layers.phrasal_verbs.rules import ROWS
from annotator.models import Label, Role
from annotator.reports import concordance
from annotator.services import reviewing
from annotator.services.sentences import ids_at
from annotator.text.sentence import PHRASAL_VERBS, Span
from annotator.wording import counted
from frontend.pages import Page, corpus_page
from frontend.span_forms import marked_words, read_number, read_tokens

MOST_LINES = 5000
CONTEXT = 16
"""Words on either side."""


@corpus_page(Role.REVIEWER, "concordance")
def search_page(page: Page) -> HttpResponse:
    layer = page.layer()
    if page.posted:
        return _undo(page) if "undo" in page.request.POST else _decide(page, layer)
    given = SearchSerializer(data=page.request.GET.dict() | {"layer": layer.name})
    if not given.is_valid():
        raise GoldsiftError(f"This search cannot be read. Check: {', '.join(given.errors)}.")
    search = concordance.Search(**given.validated_data)
    hits = list(concordance.find(page.corpus, search, MOST_LINES + 1))
    shown = Paginator(hits[:MOST_LINES], 100).get_page(page.request.GET.get("page"))
    seen = reviewing.versions({hit[0] for hit in shown}, layer.name)
    mine = Label.objects.filter(user=page.user, item__corpus=page.corpus, batch__isnull=False, undone_by=None)
    return page.render(
        "concordance",
        layer=layer,
        search=search,
        page=shown,
        is_cut=len(hits) > MOST_LINES,
        rows=[_row(line, seen[line.record.sentence_id], layer) for line in concordance.lines(shown, search)],
        rules=ROWS,
        origins=ORIGINS,
        statuses=concordance.STATUSES,
        tags=layer.tags(page.corpus.settings),
        people=User.objects.filter(memberships__corpus=page.corpus).order_by("username"),
        batch=(batch := page.request.session.get("batch")) and mine.filter(batch=batch).exists(),
    )


def _row(line: concordance.Line, version: int, layer: Layer) -> dict[str, Any]:
    tokens, finding = line.record.sentence.tokens, line.finding
    first, last = finding.tokens[0], finding.tokens[-1]
    key = f"{line.record.position}:{version}:{' '.join(map(str, finding.tokens))}:{finding.normal or ''}"
    return {
        "line": line,
        "left": " ".join(tokens[max(0, first - CONTEXT) : first]),
        "words": marked_words(tokens, [finding.span()])[first : last + 1],
        "right": " ".join(tokens[last + 1 : last + 1 + CONTEXT]),
        "key": key if layer.name != PHRASAL_VERBS or len(finding.tokens) > 1 else None,
    }


def _decide(page: Page, layer: Layer) -> HttpResponse:
    form = page.request.POST
    ticked = [key.split(":", 3) for key in dict.fromkeys(form.getlist("line")) if key.count(":") >= 3]
    if not ticked:
        raise GoldsiftError("Tick the lines to decide first.")
    ids, rulings = ids_at(page.corpus, [read_number(parts[0]) for parts in ticked]), []
    for position, version, indices, normal in ticked:
        span = Span(read_tokens(indices), form.get("tag", ""), form.get("normal") or normal or None)
        rulings.append(
            reviewing.Ruling(ids[int(position)], read_number(version), [span.tokens], [span] * bool(span.tag))
        )
    batch = reviewing.rule_on_many(corpus=page.corpus, user=page.user, layer=layer, rulings=rulings)
    page.request.session["batch"] = str(batch)
    return page.done(f"Decided {counted(len(rulings), 'line')}.")


def _undo(page: Page) -> HttpResponse:
    if not (batch := page.request.session.pop("batch", None)):
        raise GoldsiftError("There is nothing to undo.")
    count = reviewing.undo_batch(corpus=page.corpus, user=page.user, batch=UUID(batch))
    return page.done(f"Took back {counted(count, 'decision')}.")


urlpatterns = [path("c/<corpus:name>/search/", search_page, name="concordance")]
