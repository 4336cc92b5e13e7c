from django.http import HttpResponse
from django.urls import path

from annotator.models import Role
from annotator.reports.quality import quality
from annotator.services.gold import draw_gold
from annotator.wording import counted
from frontend.pages import Page, corpus_page


@corpus_page(Role.REVIEWER, "quality")
def agreement(page: Page) -> HttpResponse:
    layer = page.layer()
    if page.posted:
        return page.done(f"Added {counted(draw_gold(page.corpus, layer.name, 20), 'gold question')}.")
    report = quality(page.corpus, layer.name)
    disputed = [verb for verb in report["verbs"] if verb["span_f"] is not None and verb["span_f"] < 1]
    return page.render("quality", layer=layer, report=report, disputed_verbs=disputed[:20])


urlpatterns = [path("c/<corpus:name>/agreement/", agreement, name="quality")]
