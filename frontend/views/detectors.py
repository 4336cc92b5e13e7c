"""The Models page: versions, how good they are, and a box to try them."""

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.urls import path

from annotator.errors import GoldsiftError
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Job, Role
from frontend.charts import figure
from frontend.pages import Page, corpus_page
from ml.api.analyses import LONGEST_TEXT
from ml.charts import Chart, Point, Series
from ml.detectors.catalogue import DEFAULT, DETECTORS
from ml.models import Report, Version
from ml.reports import find_report, with_sentences
from ml.training import requests
from ml.training.schedule import decisions_until_due
from ml.training.suggesting import is_adaptive
from ml.training.versions import versions_of

ERRORS_A_PAGE, VERSIONS_SHOWN = 50, 30
ABOUT = {
    "gap": "Gap baseline",
    "tagger": "Gappy tagger",
    "svm": "SVM",
    "dictionary": "Dictionary",
    "two-step": "Two-step maximum entropy",
    "three-way": "Three-way CRF",
    "basic": "Basic CRF",
    "pipeline": "Pipeline CRF",
    "joint": "Joint decoding",
    DEFAULT: "Default",
    "encoder": "Pretrained encoder",
}


@corpus_page(Role.ADMIN, "detectors")
def detectors(page: Page) -> HttpResponse:
    corpus, layer = page.corpus, page.layer()
    if page.posted:
        return page.done(_act(page, layer.name))
    every = versions_of(corpus, layer.name)
    live, versions = every.filter(live=True).first(), list(every[:VERSIONS_SHOWN])
    if live and live not in versions:
        versions.append(live)
    trained = set(Version.objects.filter(corpus=corpus, live=True).values_list("layer", flat=True))
    comparison = find_report(corpus, layer.name, Report.COMPARISON)
    curve = find_report(corpus, layer.name, Report.CURVE)
    return page.render(
        "detectors",
        layer=layer,
        live=live,
        versions=[(version, ABOUT[version.detector]) for version in versions],
        choices=[(name, ABOUT[name]) for name in DETECTORS[layer.name]],
        chosen=live.detector if live else DEFAULT,
        until_due=decisions_until_due(corpus, layer.name),
        adaptive=is_adaptive(corpus),
        outcome=_outcome(corpus, layer.name),
        comparison=comparison,
        systems=[row | {"title": ABOUT[row["detector"]]} for row in comparison.content["systems"]]
        if comparison
        else [],
        curve=curve,
        chart=curve and figure(_curve_chart(curve)),
        page=Paginator(with_sentences(corpus, live.errors if live else []), ERRORS_A_PAGE).get_page(
            page.request.GET.get("page")
        ),
        trained=[each.title.lower() for name, each in LAYERS.items() if name in trained],
        longest_text=LONGEST_TEXT,
    )


def _act(page: Page, layer: str) -> str:
    corpus, form = page.corpus, page.request.POST
    match form.get("action"):
        case "train":
            detector = form.get("detector", DEFAULT)
            requests.choose_layers(corpus, layer, detector)
            requests.request_training(corpus, layer, detector, user=page.user)
        case "compare":
            requests.request_evaluation(corpus, layer, requests.ALL, user=page.user)
        case "curve":
            requests.request_curve(corpus, layer, user=page.user)
        case "live":
            version = next((v for v in versions_of(corpus, layer) if str(v.number) == form.get("number")), None)
            if not version:
                raise Http404
            requests.roll_back(version, page.user)
            return f"Version {version.number} is live."
        case action:
            raise GoldsiftError(f"Unknown action {action!r}. Use train, compare, curve or live.")
    return ""


def _outcome(corpus: Corpus, layer: str) -> Job | None:
    """The latest job of this page, where it left nothing new to show."""
    jobs = corpus.jobs.filter(task__in=[requests.TRAIN, requests.EVALUATE, requests.CURVE], arguments__layer=layer)
    job = jobs.order_by("-id").first()
    return job if job and job.is_over and (not job.result or job.result.get("unchanged")) else None


def _curve_chart(report: Report) -> Chart:
    points = [Point(point["sentences"], point["f"], *point["interval"]) for point in report.content["points"]]
    return Chart("Held-out F as labels are added", "Labelled sentences", "F", [Series("F", points)])


urlpatterns = [path("c/<corpus:name>/models/", detectors, name="detectors")]
