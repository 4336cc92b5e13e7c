from django.urls import include, path

MODULES = [
    "queue",
    "screen",
    "corpora",
    "files",
    "lexicon",
    "people",
    "review",
    "quality",
    "spot_checks",
    "concordance",
    "releases",
    "deleting",
    "schema",
]

urlpatterns = [path("", include(f"annotator.api.{module}")) for module in MODULES]
