from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

from annotator.services.corpora import NAME


class CorpusName(StringConverter):
    regex = NAME


register_converter(CorpusName, "corpus")

handler400 = "annotator.site.outages.bad_request"
handler500 = "annotator.site.outages.server_error"

urlpatterns = [
    path("api/", include("annotator.api.urls")),
    path("api/", include("ml.api.urls")),
    path("", include("annotator.site.health")),
    path("", include("frontend.urls")),
]
