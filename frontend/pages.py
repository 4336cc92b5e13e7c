"""What every page of a corpus shares: its guard, its tabs, and how it reports errors and jobs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from annotator.errors import GoldsiftError
from annotator.layers.base import TREEBANK, Layer
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Job, Role
from annotator.services.access import corpus_for, covers, role_in

# The address's name, the title, the least role, and whether it needs a treebank.
TABS = [
    ("dashboard", "Dashboard", Role.REVIEWER, False),
    ("annotate_home", "Annotate", Role.ANNOTATOR, False),
    ("review", "Review", Role.REVIEWER, False),
    ("concordance", "Search", Role.REVIEWER, False),
    ("consistency", "Consistency", Role.REVIEWER, False),
    ("quality", "Agreement", Role.REVIEWER, False),
    ("guidelines", "Guidelines", Role.ANNOTATOR, False),
    ("import", "Import", Role.ADMIN, False),
    ("lexicon", "Lexicon", Role.ADMIN, False),
    ("rules", "Rules", Role.ADMIN, True),
    ("detectors", "Models", Role.ADMIN, False),
    ("export", "Export", Role.ADMIN, False),
    ("releases", "Releases", Role.ADMIN, False),
    ("people", "People", Role.ADMIN, False),
    ("jobs", "Jobs", Role.ADMIN, False),
    ("settings", "Settings", Role.ADMIN, False),
]


@dataclass
class Page:
    """A request by a member of the corpus in its address."""

    request: HttpRequest
    corpus: Corpus
    tab: str

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def posted(self) -> bool:
        return self.request.method == "POST"

    def layers(self) -> list[Layer]:
        """Those that the corpus has text for."""
        kinds = set(self.corpus.sources.values_list("kind", flat=True).distinct())
        return [layer for layer in LAYERS.values() if layer.source_kind in kinds]

    def layer(self, name: str | None = None) -> Layer:
        """The named layer, else the one in `?layer=`, else the corpus's first."""
        name = name or self.request.GET.get("layer") or next(iter(self.layers() or LAYERS.values())).name
        if name not in LAYERS:
            raise Http404
        return LAYERS[name]

    def render(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        role, layers = role_in(self.user, self.corpus), self.layers()
        has_trees = any(layer.source_kind == TREEBANK for layer in layers)
        tabs = [(name, title) for name, title, least, trees in TABS if covers(role, least) and has_trees >= trees]
        shared = {
            "corpus": self.corpus,
            "is_admin": role == Role.ADMIN,
            "layers": layers,
            "tabs": tabs,
            "tab": self.tab,
        }
        shared["live_jobs"] = self.corpus.jobs.filter(state__in=[Job.QUEUED, Job.RUNNING], parent=None).exclude(
            user=None
        )
        return render(self.request, f"frontend/{template}.html", shared | context, status=status)

    def done(self, message: str, to: str | None = None) -> HttpResponse:
        """After a form: say so, and go back to this address or on to a named page."""
        if message:
            messages.success(self.request, message)
        return redirect(reverse(to, args=[self.corpus.name]) if to else self.request.get_full_path())


def corpus_page(role: str, tab: str = "", methods: tuple[str, ...] = ("GET", "POST")) -> Callable[..., Any]:
    """Make a view of a function that takes a Page. A GoldsiftError becomes a message on the page or on its tab."""

    def decorate(show: Callable[..., HttpResponseBase]) -> Callable[..., Any]:
        @login_required
        @require_http_methods([*methods, *(["HEAD"] if "GET" in methods else [])])
        @wraps(show)
        def view(request: HttpRequest, name: str, **more: Any) -> Any:
            page = Page(request, corpus_for(request.user, name, role), tab)
            try:
                return show(page, **more)
            except GoldsiftError as error:
                if not page.posted:
                    return page.render("problem", status=400, problem=error)
                messages.error(request, str(error))
                return page.done("", None if "GET" in methods else tab)

        return view

    return decorate
