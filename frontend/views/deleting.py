"""The page that asks for a name before deleting a corpus or one of its files."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from annotator.models import Role
from annotator.services.deleting import Deletion
from frontend.pages import Page, corpus_page


def _confirm(page: Page, deletion: Deletion) -> HttpResponse:
    if not page.posted:
        return page.render("delete", deletion=deletion)
    job = deletion.request(page.request.POST.get("confirm", ""), user=page.user)
    if deletion.source:
        return page.done("", "import")
    return render(page.request, "frontend/delete.html", {"live_jobs": [job]})  # The corpus's pages may be gone already.


@corpus_page(Role.ADMIN, "settings")
def delete_corpus(page: Page) -> HttpResponse:
    return _confirm(page, Deletion(page.corpus))


@corpus_page(Role.ADMIN, "import")
def delete_source(page: Page, source_id: int) -> HttpResponse:
    return _confirm(page, Deletion(page.corpus, get_object_or_404(page.corpus.sources, id=source_id)))


urlpatterns = [
    path("c/<corpus:name>/delete/", delete_corpus, name="delete_corpus"),
    path("c/<corpus:name>/sources/<int:source_id>/delete/", delete_source, name="delete_source"),
]
