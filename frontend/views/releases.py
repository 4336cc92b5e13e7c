"""A corpus's releases, one release's card and files, and what changed between two."""

from django.core.paginator import Paginator
from django.db.models import Window
from django.db.models.functions import Lag
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from annotator.errors import GoldsiftError
from annotator.layers.catalogue import LAYERS
from annotator.models import Job, Role
from annotator.releases.diff import Diff, describe, summary_lines
from annotator.releases.freezing import freeze, request_release
from annotator.releases.shelf import readme, releases_of
from annotator.reports.guidelines import markdown_html
from annotator.reports.progress import summary
from annotator.text.sentence import Span
from frontend.pages import Page, corpus_page
from frontend.span_forms import marked_words, read_number

PAGE_SIZE = 50


@corpus_page(Role.ADMIN, "releases")
def releases(page: Page) -> HttpResponse:
    corpus, name, problem = page.corpus, page.request.POST.get("name", "").strip(), None
    if page.posted:
        try:
            request_release(corpus=corpus, name=name, user=page.user)
            return page.done("")
        except GoldsiftError as error:
            problem = error
    latest = Job.objects.filter(corpus=corpus, task__endswith=f".{freeze.__name__}").order_by("id").last()
    return page.render(
        "releases",
        status=400 if problem else 200,
        name=name,
        problem=problem,
        failed=latest if latest and latest.state == Job.FAILED else None,
        open_work=[(layer["title"], layer["queue"]) for layer in summary(corpus)["layers"].values()],
        releases=releases_of(corpus).defer("files").annotate(previous=Window(Lag("name"), order_by="id")),
    )


@corpus_page(Role.ADMIN, "releases", methods=("GET",))
def release_page(page: Page, release: str) -> HttpResponse:
    found = get_object_or_404(releases_of(page.corpus), name=release)
    return page.render(
        "release",
        release=found,
        card=markdown_html(readme(found)),
        others=releases_of(page.corpus).exclude(id=found.pk).values("id", "name"),
    )


@corpus_page(Role.ADMIN, "releases", methods=("GET",))
def diff_page(page: Page, release: str, old: str) -> HttpResponse:
    diff = Diff(*(get_object_or_404(releases_of(page.corpus), name=name) for name in (old, release)))
    number = max(1, read_number(page.request.GET.get("page", "1")))
    found = diff.window((number - 1) * PAGE_SIZE, PAGE_SIZE)
    for sentence in found["results"]:
        tokens, changes = sentence["tokens"], sentence["changes"]
        spans = [Span(span["tokens"], span["tag"]) for change in changes if (span := change["new"] or change["old"])]
        sentence["words"] = marked_words(tokens, spans)
        sentence["said"] = [(LAYERS[change["layer"]].title, describe(change, tokens)) for change in changes]
    pages = Paginator(range(found["count"]), PAGE_SIZE).get_page(number)
    return page.render("release_diff", diff=found, lines=list(summary_lines(found)), page=pages)


urlpatterns = [
    path("c/<corpus:name>/releases/", releases, name="releases"),
    path("c/<corpus:name>/releases/<corpus:release>/", release_page, name="release"),
    path("c/<corpus:name>/releases/<corpus:release>/diff/<corpus:old>/", diff_page, name="release_diff"),
]
