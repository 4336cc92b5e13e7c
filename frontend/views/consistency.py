"""Decisions that are worth a second look."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import path

from annotator.models import Role
from frontend.pages import Page, corpus_page
from ml.models import Report
from ml.reports import current_suspects, find_report
from ml.training.requests import request_consistency

PAGE_SIZE = 40
NAMES = {
    "phrasal_verbs": ("Phrasal verb", "Not a phrasal verb"),
    "nonstandard": ("Non-standard", "Standard"),
    "entities": ("Entity", "Not an entity"),
}


@corpus_page(Role.REVIEWER, "consistency")
def consistency(page: Page) -> HttpResponse:
    layer = page.layer()
    if page.posted:
        request_consistency(page.corpus, layer.name, user=page.user)
        return page.done("")
    report = find_report(page.corpus, layer.name, Report.CONSISTENCY)
    suspects = current_suspects(page.corpus, report) if report else []
    return page.render(
        "consistency",
        layer=layer,
        report=report,
        page=Paginator(suspects, PAGE_SIZE).get_page(page.request.GET.get("page")),
        settled=len(report.content["suspects"]) - len(suspects) if report else 0,
        marked_name=NAMES[layer.name][0],
        unmarked_name=NAMES[layer.name][1],
    )


urlpatterns = [path("c/<corpus:name>/consistency/", consistency, name="consistency")]
