"""How accurate the corpus is, and what to do about it."""

from django import forms
from django.http import HttpResponse
from django.urls import path

from annotator.errors import GoldsiftError
from annotator.layers.phrasal_verbs.rules import ROWS
from annotator.models import Role
from annotator.reports import estimate_words as words
from annotator.reports.estimates import MARGIN, Sample
from annotator.services.spot_checks import MOST_SENTENCES, draw_sentences, send_to_people
from annotator.wording import counted
from frontend.pages import Page, corpus_page

WIDTHS = {str(points): points for points in (1, 2, 3, 5, 8, 10)}


@corpus_page(Role.REVIEWER, "dashboard", methods=("GET",))
def spot_checks(page: Page) -> HttpResponse:
    layer, points = page.layer(), WIDTHS.get(page.request.GET.get("points", ""), round(MARGIN * 100))
    report = Sample(page.corpus, layer.name).report(points / 100)
    return page.render(
        "spot_checks",
        layer=layer,
        report=report,
        scores=[(name, report[name.lower()]) for name in ("Precision", "Recall", "F")],
        headline=words.headline(report),
        caveats=words.caveats(report),
        advice=words.advice(report),
        rules=[ROWS[row["rule"]]._asdict() | row for row in report.get("rules", ())],
        widths=WIDTHS.values(),
        points=points,
        most=MOST_SENTENCES,
    )


@corpus_page(Role.ADMIN, "dashboard", methods=("POST",))
def send_rule(page: Page, rule: int) -> HttpResponse:
    send_to_people(corpus=page.corpus, rule=rule, user=page.user)
    return page.done(f"Rule {rule}’s instances are going to the queue. The Rules page can undo this.", "dashboard")


class SentencesForm(forms.Form):
    count = forms.IntegerField(min_value=1, max_value=MOST_SENTENCES)


@corpus_page(Role.ADMIN, "spot_checks", methods=("POST",))
def draw(page: Page) -> HttpResponse:
    form = SentencesForm(page.request.POST)
    if not form.is_valid():
        raise GoldsiftError(f"Draw from 1 to {MOST_SENTENCES:,} sentences, not {form.data.get('count', '')!r}.")
    drawn = draw_sentences(corpus=page.corpus, count=form.cleaned_data["count"])
    return page.done(f"{counted(drawn, 'sentence')} joined the spot checks.", "spot_checks")


urlpatterns = [
    path("c/<corpus:name>/accuracy/", spot_checks, name="spot_checks"),
    path("c/<corpus:name>/accuracy/rules/<int:rule>/ask/", send_rule, name="send_rule"),
    path("c/<corpus:name>/accuracy/sentences/", draw, name="draw_sentences"),
]
