from django.urls import include, path

MODULES = [
    "accounts",
    "corpora",
    "annotate",
    "files",
    "lexicon",
    "rules",
    "jobs",
    "people",
    "review",
    "quality",
    "guidelines",
    "spot_checks",
    "concordance",
    "releases",
    "deleting",
    "detectors",
    "routing",
    "consistency",
    "reference",
]

urlpatterns = [path("", include(f"frontend.views.{module}")) for module in MODULES]
