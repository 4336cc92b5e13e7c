"""The import and export pages. Both hand the work to the REST calls."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.urls import path

from annotator.formats.writing import EDITIONS, WriteOptions
from annotator.models import Job, Role
from annotator.services.importing import FORMATS, import_files
from annotator.text.sentence import ENTITIES, NONSTANDARD, PHRASAL_VERBS
from frontend.pages import Page, corpus_page

KINDS = {
    "treebank": ("Treebank", "Penn brackets, OntoNotes, CoNLL-U, CoNLL-X, PARSEME cupt, STREUSLE, DiMSUM"),
    "tweets": ("Tweets", "Text, CSV, TSV, xlsx, Twitter JSON, account archives, BIO, .norm"),
    "lexicon": ("Phrasal-verb candidates", "Text, CSV, xlsx, Wiktionary XML dumps, wiktextract"),
}

# The format, the layer it needs, and what it holds.
EXPORTS = [
    ("jsonl", None, "Every sentence with its tokens, spans, their origins, and the layers still undecided."),
    ("instances", PHRASAL_VERBS, "A table of all instances, with rule row, verdict and decision."),
    ("lexicon", PHRASAL_VERBS, "A table of the candidates, with separability and frequency."),
    ("cupt", PHRASAL_VERBS, "PARSEME's format."),
    ("conllu", PHRASAL_VERBS, "CoNLL-U, with the labels in MISC as STREUSLE has them."),
    ("dimsum", PHRASAL_VERBS, "DiMSUM's gappy tags."),
    ("bio", ENTITIES, "Entities as IOB2."),
    ("norm", NONSTANDARD, "Each word beside its normal form."),
    ("labels", None, "Each person's raw answers, flags and rulings, by name, including people who were removed."),
]


@corpus_page(Role.ADMIN, "import", methods=("GET",))
def import_page(page: Page) -> HttpResponse:
    corpus = page.corpus
    imports = corpus.jobs.filter(task__endswith=import_files.__name__, state__in=[Job.DONE, Job.FAILED])
    sources = corpus.sources.defer("particle_pairs").order_by("-id")
    return page.render(
        "import",
        kinds=[(kind, *KINDS[kind], formats) for kind, formats in FORMATS.items()],
        latest=imports.order_by("finished").last(),
        page=Paginator(sources, 50).get_page(page.request.GET.get("page")),
    )


@corpus_page(Role.ADMIN, "export", methods=("GET",))
def export_page(page: Page) -> HttpResponse:
    layers = {layer.name for layer in page.layers()}
    return page.render(
        "export",
        formats=[(name, about) for name, layer, about in EXPORTS if layer is None or layer in layers],
        editions=EDITIONS if PHRASAL_VERBS in layers else (),
        default_edition=WriteOptions.edition,
        has_tweets=NONSTANDARD in layers,
    )


urlpatterns = [
    path("c/<corpus:name>/import/", import_page, name="import"),
    path("c/<corpus:name>/export/", export_page, name="export"),
]
