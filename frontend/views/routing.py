"""The dashboard's switch for adaptive routing, and its goals."""

from django.http import HttpResponse
from django.urls import path

from annotator.errors import GoldsiftError
from annotator.models import Role
from annotator.services.corpora import configure
from frontend.pages import Page, corpus_page
from frontend.routing_form import RoutingForm


@corpus_page(Role.ADMIN, "dashboard", methods=("POST",))
def set_routing(page: Page) -> HttpResponse:
    form = RoutingForm(page.request.POST)
    if not form.is_valid():
        raise GoldsiftError(" ".join(f"{field.label}: {field.errors[0]}" for field in form if field.errors))
    adaptive, target, budget = (form.cleaned_data[key] for key in ("adaptive", "target", "budget"))
    changes = {"routing": "adaptive" if adaptive else "rules", "target": target and round(target / 100, 6)}
    configure(corpus=page.corpus, changes=changes | {"budget": budget}, user=page.user)
    return page.done(
        "Adaptive routing is on." if adaptive else "Adaptive routing is off. Every label is kept.", "dashboard"
    )


urlpatterns = [path("c/<corpus:name>/routing/", set_routing, name="set_routing")]
