"""The annotator's screen. The page is a frame; its script gets the items over REST."""

from django.http import HttpResponse
from django.urls import path

from annotator.api.screen import identity
from annotator.models import Item, Role
from annotator.reports.guidelines import guidelines_html
from annotator.reports.progress import open_items
from frontend.pages import Page, corpus_page


@corpus_page(Role.ANNOTATOR, "annotate_home", methods=("GET",))
def annotate(page: Page, layer: str | None = None) -> HttpResponse:
    """With no layer named, the first that has something to do."""
    corpus, query = page.corpus, page.request.GET
    queue = Item.SPOT_CHECKS if query.get("queue") == Item.SPOT_CHECKS else Item.QUEUE
    waiting = {each: open_items(corpus, each.name) for each in page.layers()}
    first_open = next((each.name for each, counts in waiting.items() if counts[queue]), None)
    shown = page.layer(layer or query.get("layer") or first_open)
    setup = {
        "corpus": corpus.name,
        "layer": shown.name,
        "editor": shown.editor,
        "tags": shown.tags(corpus.settings),
        "queue": queue,
        "identity": identity(page.user),
    }
    return page.render(
        "annotate",
        layer=shown,
        is_spot_check=queue == Item.SPOT_CHECKS,
        others=[(each, counts) for each, counts in waiting.items() if each is not shown],
        guidelines=guidelines_html(corpus, shown),
        setup=setup,
    )


urlpatterns = [
    path("c/<corpus:name>/annotate/", annotate, name="annotate_home"),
    path("c/<corpus:name>/annotate/<slug:layer>/", annotate, name="annotate"),
]
