"""Making, fetching and comparing releases."""

from django.http import FileResponse, Http404, StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, View, accepted
from annotator.errors import GoldsiftError
from annotator.models import Release
from annotator.releases import shelf
from annotator.releases.diff import Diff
from annotator.releases.freezing import request_release

_ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}


class ReleaseSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=64)
    created = serializers.DateTimeField(read_only=True)
    sentences = serializers.IntegerField(source="card.sentences", read_only=True)
    sha256 = serializers.CharField(source="digest", read_only=True, help_text="Of the full zip.")
    standoff_sha256 = serializers.CharField(source="standoff_digest", read_only=True)


class ReleasedFileSerializer(serializers.Serializer):
    name = serializers.CharField()
    size = serializers.IntegerField()
    sha256 = serializers.CharField()


class ReleaseInFullSerializer(ReleaseSerializer):
    card = serializers.DictField()
    files = ReleasedFileSerializer(many=True)


class ReleasesView(View):
    @extend_schema(summary="List the releases", operation_id="releases_list", responses=ReleaseSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return Response(ReleaseSerializer(shelf.releases_of(self.corpus()), many=True).data)

    @extend_schema(summary="Freeze a release", request=ReleaseSerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        return accepted(request_release(corpus=self.corpus(), user=self.user, **self.body(ReleaseSerializer)))


class OneReleaseView(View):
    def release(self, name: str) -> Release:
        try:
            return shelf.find_release(self.corpus(), name)
        except GoldsiftError as error:
            raise Http404(str(error)) from None


class CardView(OneReleaseView):
    @extend_schema(summary="A release's data card and files", responses=ReleaseInFullSerializer)
    def get(self, request: Request, name: str, release: str) -> Response:
        return Response(ReleaseInFullSerializer(self.release(release)).data)


class FullZipView(OneReleaseView):
    @extend_schema(summary="Download a release, with its text", responses=_ZIP)
    def get(self, request: Request, name: str, release: str) -> FileResponse:
        file = shelf.open_zip(self.release(release), standoff=False)
        return FileResponse(file, as_attachment=True, filename=f"{name}-{release}.zip")


class StandOffView(OneReleaseView):
    @extend_schema(summary="Download a release's stand-off form, which holds no text", responses=_ZIP)
    def get(self, request: Request, name: str, release: str) -> FileResponse:
        file = shelf.open_zip(self.release(release), standoff=True)
        return FileResponse(file, as_attachment=True, filename=f"{name}-{release}-standoff.zip")


class FileView(OneReleaseView):
    @extend_schema(summary="Download one file of a release", responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str, release: str, file: str) -> StreamingHttpResponse:
        found = self.release(release)
        sizes = {each["name"]: each["size"] for each in found.files}
        if file not in sizes:
            raise Http404(f"There is no file named {file!r}. The files are: {', '.join(sizes)}.")
        headers = {"Content-Length": sizes[file], "Content-Disposition": f'attachment; filename="{file}"'}
        return StreamingHttpResponse(shelf.file_chunks(found, file), "application/octet-stream", headers=headers)


class DiffWindowSerializer(serializers.Serializer):
    offset = serializers.IntegerField(default=0, min_value=0)
    limit = serializers.IntegerField(default=100, min_value=0, max_value=10_000)


class DiffView(OneReleaseView):
    @extend_schema(
        summary="What changed since another release",
        description="The counts cover everything. `results` has the sentences that differ, from `offset` on.",
        parameters=[DiffWindowSerializer],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, name: str, release: str, old: str) -> Response:
        return Response(Diff(self.release(old), self.release(release)).window(**self.query(DiffWindowSerializer)))


_RELEASE = "corpora/<corpus:name>/releases/<corpus:release>/"

urlpatterns = [
    path("corpora/<corpus:name>/releases/", ReleasesView.as_view()),
    path(_RELEASE, CardView.as_view()),
    path(f"{_RELEASE}full/", FullZipView.as_view(), name="release_zip"),
    path(f"{_RELEASE}standoff/", StandOffView.as_view(), name="release_standoff"),
    path(f"{_RELEASE}files/<corpus:file>", FileView.as_view(), name="release_file"),
    path(f"{_RELEASE}diff/<corpus:old>/", DiffView.as_view()),
]
