"""The rule table and the other settings."""

from dataclasses import asdict

from django import forms
from django.http import HttpResponse
from django.urls import path

from annotator.layers.options import change_options, current_values
from annotator.layers.phrasal_verbs.rules import ROWS, SCHEMES, VERDICTS, rule_table
from annotator.layers.settings import Settings
from annotator.models import Role
from annotator.reports.progress import summary
from annotator.reports.rule_changes import preview
from annotator.services.corpora import configure
from annotator.text.sentence import PHRASAL_VERBS
from frontend.pages import Page, corpus_page


@corpus_page(Role.ADMIN, "rules")
def rules(page: Page) -> HttpResponse:
    """A GET with verdicts previews them, and a POST of the same address applies them."""
    corpus, given = page.corpus, page.request.GET
    current = current_values(corpus.settings)
    changes = {
        key: given[key]
        for key in ["scheme", *(f"rule{n}" for n in ROWS)]
        if given.get(key, current[key]) != current[key]
    }
    if page.posted:
        configure(corpus=corpus, changes=changes, user=page.user)
        return page.done("The rule table was changed.", "rules")
    proposed = Settings(**change_options(corpus.options, changes))
    table = rule_table(proposed)
    rows = summary(corpus)["layers"].get(PHRASAL_VERBS, {}).get("rules", [])
    return page.render(
        "rules",
        rows=[row | {"reason": ROWS[row["rule"]].reason, "proposed": table[row["rule"]]} for row in rows],
        schemes=SCHEMES,
        scheme=proposed.scheme,
        verdicts=VERDICTS,
        changes=changes,
        moves=preview(corpus, proposed).most_common(),
    )


def _switch(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def _share(label: str, help_text: str, most: float = 1) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, min_value=0, max_value=most)


class SettingsForm(forms.Form):
    votes = forms.IntegerField(
        label="Votes an item", min_value=1, help_text="People who agree decide an item. Otherwise a reviewer does."
    )
    overlap = _share(
        "Share of items that get all the votes", "From 0 to 1. The others, picked at random, get one vote."
    )
    gold_share = _share("Share of hidden gold questions", "From 0 to 0.5. They measure each person's accuracy.", 0.5)
    rule_threshold = _share("Least accuracy of a rule", "Spot checks flag a rule that is surely below this.")
    entity_types = forms.CharField(
        required=False, help_text="With commas between them. Keys 1 to 9 follow this order. None means untyped."
    )
    mentions_are_entities = _switch("@mentions can be entities")
    hashtags_are_entities = _switch("#hashtags can be entities")
    slang_is_nonstandard = _switch("Words like “lol” are non-standard")
    words = forms.CharField(
        label="Words added to the dictionary",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="These are not suggested as non-standard.",
    )
    auto_train = _switch("Retrain the detectors as decisions come in")
    encoder = forms.CharField(
        required=False, help_text="A Hugging Face name or a folder, for the encoder detectors. None means RoBERTa."
    )


@corpus_page(Role.ADMIN, "settings")
def settings(page: Page) -> HttpResponse:
    current = {key: ", ".join(v) if isinstance(v, list) else v for key, v in asdict(page.corpus.settings).items()}
    form = SettingsForm(page.request.POST if page.posted else None, initial=current)
    if form.is_valid():
        configure(corpus=page.corpus, changes=form.cleaned_data, user=page.user)
        return page.done("The settings were saved.")
    return page.render("settings", form=form)


urlpatterns = [
    path("c/<corpus:name>/rules/", rules, name="rules"),
    path("c/<corpus:name>/settings/", settings, name="settings"),
]
