"""The list of corpora, and each one's dashboard."""

from collections.abc import Iterator

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotator.errors import GoldsiftError
from annotator.models import Corpus, Role
from annotator.reports.lexicon import verbs
from annotator.reports.progress import Summary, summary
from annotator.services.access import corpora_of, people_in
from annotator.services.corpora import create_corpus
from annotator.text.sentence import PHRASAL_VERBS
from frontend.pages import Page, corpus_page


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        if not request.user.is_superuser:
            raise PermissionDenied("Only a site admin can create a corpus.")
        try:
            return redirect("import", create_corpus(request.POST.get("name", "").strip()).name)
        except GoldsiftError as error:
            messages.error(request, str(error))
    return render(request, "frontend/home.html", {"corpora": corpora_of(request.user)})


@corpus_page(Role.REVIEWER, "dashboard", methods=("GET",))
def dashboard(page: Page) -> HttpResponse:
    report = summary(page.corpus)
    rows = report["layers"].get(PHRASAL_VERBS, {}).get("rules", [])
    longest = max((row["instances"] for row in rows), default=0)
    return page.render(
        "dashboard",
        voters_lacking=_voters_lacking(page.corpus),
        summary=report,
        rule_rows=[(row, list(_bars(row, longest))) for row in rows],
        verbs=[verb for verb in verbs(page.corpus)[:10] if verb.frequency],
    )


def _voters_lacking(corpus: Corpus) -> int:
    votes = corpus.settings.votes if corpus.settings.overlap else 1
    return max(votes - people_in(corpus).count(), 0) if votes > 1 else 0


def _bars(row: Summary, longest: int) -> Iterator[tuple[str, str, str]]:
    """Each part of a row's stacked bar: its kind, left edge and width."""
    left = 0
    for kind in ("positive", "undecided", "negative"):
        if row[kind]:
            yield kind, f"{left / longest:.2%}", f"{row[kind] / longest:.2%}"
            left += row[kind]


urlpatterns = [path("", home, name="home"), path("c/<corpus:name>/", dashboard, name="dashboard")]
