"""Scoring detectors, and running them on new text."""

from dataclasses import asdict
from typing import Any

from django.http import FileResponse, Http404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, LayerSerializer, View, accepted, layer_field
from annotator.api.protocol import Parser
from annotator.errors import GoldsiftError
from annotator.models import Role
from annotator.services.access import job_for, require
from annotator.services.importing import keep_uploads
from ml.detecting import OUTPUT_FORMATS, live_versions, output_of
from ml.detectors.catalogue import DEFAULT
from ml.inputs import INPUT_FORMATS, Inputs
from ml.training.requests import FOLDS, choose_layers, request_curve, request_detection, request_evaluation, request_try

LONGEST_TEXT = 5000


class InputsSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(max_length=120), required=False)
    input_format = serializers.ChoiceField(
        INPUT_FORMATS, required=False, help_text="By default, told from the content."
    )
    encoding = serializers.CharField(default="utf-8")
    text_column = serializers.CharField(required=False)


def _uploaded(given: dict[str, Any]) -> dict[str, Any] | None:
    paths = [str(path) for path in keep_uploads(given.get("files", ()))]
    return (
        asdict(Inputs(paths, given.get("input_format"), given["encoding"], given.get("text_column"))) if paths else None
    )


class EvaluateSerializer(InputsSerializer):
    layer = layer_field()
    detector = serializers.CharField(default=DEFAULT, help_text="A detector's name, or `all`.")
    folds = serializers.IntegerField(default=FOLDS, min_value=2, max_value=100)


class EvaluateView(View):
    parser_classes = [Parser, MultiPartParser]

    @extend_schema(
        summary="Score detectors",
        description="By cross-validation, or on the uploaded `files`. The job's `result` holds the scores.",
        request=EvaluateSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, name: str) -> Response:
        corpus, given = self.corpus(), self.body(EvaluateSerializer)
        (layer,) = choose_layers(corpus, given["layer"], given["detector"], or_all=True)
        job = request_evaluation(corpus, layer, given["detector"], given["folds"], _uploaded(given), user=self.user)
        return accepted(job)


class CurveView(View):
    @extend_schema(
        summary="Draw a learning curve",
        description="The job's `result` holds its points.",
        request=LayerSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, name: str) -> Response:
        return accepted(request_curve(self.corpus(), self.body(LayerSerializer)["layer"], user=self.user))


class DetectSerializer(InputsSerializer):
    text = serializers.CharField(required=False, max_length=LONGEST_TEXT, help_text="A sentence or tweet a line.")
    format = serializers.ChoiceField(OUTPUT_FORMATS, default="jsonl", help_text="Of the output, for `files`.")


class DetectView(View):
    parser_classes = [Parser, MultiPartParser]

    @extend_schema(
        summary="Label new text with the live detectors",
        description="For `text`, the job's `result.records` are as in the jsonl export, and stay for five minutes. "
        "For `files`, `result.download` is the address of the output, which stays for a day.",
        request=DetectSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, name: str) -> Response:
        corpus, given = self.corpus(), self.body(DetectSerializer)
        if ("text" in given) == bool(given.get("files")):
            raise GoldsiftError("Send either `text`, or `files` as a multipart form.")
        if "text" in given and given["format"] != "jsonl":
            raise GoldsiftError(f"`text` comes back as jsonl records. For {given['format']}, upload it in `files`.")
        live_versions(corpus, given["format"])
        if inputs := _uploaded(given):
            return accepted(request_detection(corpus, inputs, given["format"], self.user))
        return accepted(request_try(corpus, given["text"]))


class DetectionsView(View):
    @extend_schema(summary="The output of a detection job", responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, job_id: int) -> FileResponse:
        job = job_for(self.user, job_id)
        require(self.user, job.corpus, Role.ADMIN)
        if not (job.result and (output := output_of(job))):
            raise Http404("This job has no output, or it is over a day old.")
        response = FileResponse(output.open("rb"), as_attachment=True)
        response["X-Sentences-Omitted"] = job.result["omitted"]
        return response


urlpatterns = [
    path("corpora/<corpus:name>/evaluate/", EvaluateView.as_view()),
    path("corpora/<corpus:name>/learning-curve/", CurveView.as_view()),
    path("corpora/<corpus:name>/detect/", DetectView.as_view()),
    path("jobs/<int:job_id>/detections/", DetectionsView.as_view()),
]
