"""The candidates: adding, editing and retiring them."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from annotator.errors import GoldsiftError
from annotator.models import Role
from annotator.reports.lexicon import lexicon_rows, offers
from annotator.services.lexicon import add_candidates, edit_candidate
from annotator.wording import counted
from frontend.pages import Page, corpus_page


class CandidateForm(forms.Form):
    phrase = forms.CharField(label="Phrasal verb", max_length=200)
    separable = forms.NullBooleanField(
        widget=forms.Select(choices=[("", "Infer it"), ("True", "Yes"), ("False", "No")]),
        help_text="Whether an object can stand between the verb and its particle.",
    )
    retired = forms.BooleanField(
        required=False, help_text="A retired verb is no longer looked for. What people marked with it stays."
    )


@corpus_page(Role.ADMIN, "lexicon")
def lexicon(page: Page) -> HttpResponse:
    if page.posted:
        phrases = page.request.POST.getlist("phrase")
        if not phrases:
            raise GoldsiftError("Tick at least one verb to add.")
        separable = forms.NullBooleanField().clean(page.request.POST.get("separable"))
        add_candidates(corpus=page.corpus, phrases=phrases, separable=separable, user=page.user)
        return page.done(f"Added “{phrases[0]}”." if len(phrases) == 1 else f"Added {counted(len(phrases), 'verb')}.")
    search = " ".join(page.request.GET.get("q", "").lower().split())
    rows = [row for row in lexicon_rows(page.corpus) if search in row.verb.phrase]
    rows.sort(key=lambda row: (-row.verb.frequency, -row.verb.instances, row.verb.phrase))
    return page.render(
        "lexicon",
        form=CandidateForm(),
        search=search,
        page=Paginator(rows, 50).get_page(page.request.GET.get("page")),
        offers=offers(page.corpus)[:200],
    )


@corpus_page(Role.ADMIN, "lexicon")
def candidate(page: Page, candidate_id: int) -> HttpResponse:
    found = get_object_or_404(page.corpus.candidates, id=candidate_id)
    current = {"phrase": found.phrase, "separable": found.separable, "retired": found.retired}
    form = CandidateForm(page.request.POST if page.posted else None, initial=current)
    if form.is_valid():
        edit_candidate(candidate=found, user=page.user, **form.cleaned_data)
        return page.done(f"Saved “{found.phrase}”.", "lexicon")
    return page.render("form_page", title=f"Edit “{found.phrase}”", form=form, action="Save")


urlpatterns = [
    path("c/<corpus:name>/lexicon/", lexicon, name="lexicon"),
    path("c/<corpus:name>/lexicon/<int:candidate_id>/", candidate, name="candidate"),
]
