"""Files in and out."""

import tempfile

from django.http import FileResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, View, accepted
from annotator.formats.writing import EDITIONS, WriteOptions
from annotator.services.exporting import FILE_TYPES, Export, export_corpus
from annotator.services.importing import FORMATS, ImportOptions, keep_uploads, request_import


class UploadSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(list(FORMATS))
    files = serializers.ListField(child=serializers.FileField(max_length=120), allow_empty=False)
    format = serializers.CharField(required=False, allow_blank=True, help_text="By default, told from the content.")
    encoding = serializers.CharField(required=False)
    text_column = serializers.CharField(required=False, allow_blank=True)
    ignore_labels = serializers.BooleanField(required=False)


class ImportsView(View):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="Import files", request=UploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        corpus, given = self.corpus(), self.body(UploadSerializer)
        uploads = given.pop("files")
        options = ImportOptions(**{key: value for key, value in given.items() if value})
        return accepted(request_import(corpus=corpus, paths=keep_uploads(uploads), options=options, user=self.user))


class ExportSerializer(serializers.Serializer):
    edition = serializers.ChoiceField(EDITIONS, default=WriteOptions.edition, help_text="Of PARSEME, for cupt.")
    word_classes = serializers.BooleanField(default=False, help_text="Add IV, correct-OOV and ill-OOV to tweets.")
    with_model = serializers.BooleanField(default=True, help_text="False leaves out a model's decisions.")
    annotator = serializers.CharField(required=False, help_text="Only this person's, for labels.")


def download(export: Export, stem: str) -> HttpResponseBase:
    """A format that may leave sentences out is written to disk first, because their count goes in a header."""
    suffix, content_type = FILE_TYPES[export.format]
    response: HttpResponseBase
    if export.may_omit:
        spool = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        spool.writelines(export.chunks())
        spool.seek(0)
        response = FileResponse(spool, content_type=content_type)
    else:
        response = StreamingHttpResponse(export.chunks(), content_type=content_type)
    name = f"{stem}-{export.format}{suffix}" if suffix[1:] != export.format else stem + suffix
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    response["X-Sentences-Omitted"] = export.omissions.total
    if export.omissions.total:
        response["X-Omission-Reasons"] = export.omitted()
    return response


class ExportView(View):
    @extend_schema(
        summary="Export the corpus",
        description="The X-Sentences-Omitted header counts the sentences that the format could not hold.",
        parameters=[ExportSerializer, OpenApiParameter("format_name", str, "path", enum=list(FILE_TYPES))],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, name: str, format_name: str) -> HttpResponseBase:
        corpus = self.corpus()
        return download(export_corpus(corpus, format_name, **self.query(ExportSerializer)), corpus.name)


urlpatterns = [
    path("corpora/<corpus:name>/imports/", ImportsView.as_view()),
    path("corpora/<corpus:name>/export/<slug:format_name>/", ExportView.as_view()),
]
