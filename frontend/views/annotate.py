from django.http import HttpResponse
from django.urls import path

from annotator.models import Role
from frontend.pages import Page, corpus_page


@corpus_page(Role.ANNOTATOR, "annotate_home", methods=("GET",))
def annotate(page: Page, layer: str | None = None) -> HttpResponse:
    return page.render("base")


urlpatterns = [
    path("c/<corpus:name>/annotate/", annotate, name="annotate_home"),
    path("c/<corpus:name>/annotate/<slug:layer>/", annotate, name="annotate"),
]
