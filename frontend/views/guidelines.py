from django import forms
from django.http import HttpResponse
from django.urls import path

from annotator.models import Role
from annotator.reports.guidelines import guidelines_html, guidelines_source
from annotator.services.access import require
from annotator.services.guidelines import save_guidelines
from frontend.pages import Page, corpus_page


class GuidelinesForm(forms.Form):
    markdown = forms.CharField(
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"rows": 24}),
        help_text="Empty it to bring back the default.",
    )


@corpus_page(Role.ANNOTATOR, "guidelines")
def guidelines(page: Page) -> HttpResponse:
    corpus, layer = page.corpus, page.layer()
    form = GuidelinesForm(initial={"markdown": guidelines_source(corpus, layer)})
    if page.posted:
        require(page.user, corpus, Role.ADMIN)
        if (form := GuidelinesForm(page.request.POST)).is_valid():
            save_guidelines(corpus, layer, form.cleaned_data["markdown"])
            return page.done("The guidelines were saved.")
    return page.render("guidelines", layer=layer, form=form, html=guidelines_html(corpus, layer))


urlpatterns = [path("c/<corpus:name>/guidelines/", guidelines, name="guidelines")]
