"""Training, and a corpus's versions."""

from django.http import FileResponse, Http404
from django.urls import include, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, View, accepted, layer_field
from ml.detectors.catalogue import DEFAULT
from ml.models import Version
from ml.training.requests import choose_layers, request_routing, request_training, roll_back
from ml.training.suggesting import is_adaptive
from ml.training.versions import find_version, zipped


class TrainSerializer(serializers.Serializer):
    layer = layer_field()
    detector = serializers.CharField(required=False, help_text="By default, the best one that needs no download.")
    force = serializers.BooleanField(default=False, help_text="Go live even if clearly worse than the live version.")


class TrainView(View):
    @extend_schema(
        summary="Train a detector, and update the queue",
        description="Under adaptive routing this only updates the queue and the model's decisions, "
        "unless `detector` asks for a version.",
        request=TrainSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, name: str) -> Response:
        corpus, given = self.corpus(), self.body(TrainSerializer)
        if is_adaptive(corpus) and "detector" not in given:
            return accepted(request_routing(corpus, given["layer"], user=self.user))
        detector = given.get("detector", DEFAULT)
        (layer,) = choose_layers(corpus, given["layer"], detector)
        return accepted(request_training(corpus, layer, detector, given["force"], user=self.user))


class VersionSerializer(serializers.Serializer):
    layer = layer_field()
    number = serializers.IntegerField()
    detector = serializers.CharField()
    live = serializers.BooleanField()
    verdict = serializers.CharField()
    created = serializers.DateTimeField()
    trained_on = serializers.DictField(source="data")
    settings = serializers.DictField()
    score = serializers.DictField(allow_null=True, help_text="On held-out sentences.")


class VersionsView(View):
    @extend_schema(summary="The trained versions, newest first", responses=VersionSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        versions = Version.objects.filter(corpus=self.corpus()).defer("errors").order_by("-id")
        return Response(VersionSerializer(versions, many=True).data)


class VersionView(View):
    def named_version(self) -> Version:
        if version := find_version(self.corpus(), self.kwargs["layer"], self.kwargs["number"]):
            return version
        raise Http404("The corpus has no such version.")


class LiveView(VersionView):
    @extend_schema(summary="Make a version the live one", request=None, responses={202: JobSerializer})
    def post(self, request: Request, name: str, layer: str, number: int) -> Response:
        return accepted(roll_back(self.named_version(), self.user))


class DownloadView(VersionView):
    @extend_schema(summary="A version as a zip file", responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str, layer: str, number: int) -> FileResponse:
        return FileResponse(zipped(self.named_version()), as_attachment=True, filename=f"{name}-{layer}-{number}.zip")


_VERSION = "corpora/<corpus:name>/versions/<slug:layer>/<int:number>/"

urlpatterns = [
    path("corpora/<corpus:name>/train/", TrainView.as_view()),
    path("corpora/<corpus:name>/versions/", VersionsView.as_view()),
    path(_VERSION + "live/", LiveView.as_view()),
    path(_VERSION + "download/", DownloadView.as_view(), name="download_version"),
    path("", include("ml.api.analyses")),
]
