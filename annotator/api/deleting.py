"""Deleting a corpus, or one of its files."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, View, accepted
from annotator.models import Source
from annotator.services.deleting import Deletion


class ImportedFileSerializer(serializers.ModelSerializer):
    class Meta:
        model = Source
        fields = ["id", "name", "kind", "size", "created"]


class SourcesView(View):
    @extend_schema(summary="The imported files", responses=ImportedFileSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return Response(
            ImportedFileSerializer(self.corpus().sources.defer("particle_pairs").order_by("id"), many=True).data
        )


class DeletionSerializer(serializers.Serializer):
    name = serializers.CharField()
    sentences = serializers.IntegerField()
    labels = serializers.IntegerField(help_text="Everything that people did: answers, flags, rulings and undos.")
    warning = serializers.CharField()


class ConfirmationSerializer(serializers.Serializer):
    confirm = serializers.CharField(help_text="The name of what is to be deleted.")


class CorpusDeletionView(View):
    def deletion(self) -> Deletion:
        return Deletion(self.corpus())

    @extend_schema(summary="What deleting the corpus would remove", responses=DeletionSerializer)
    def get(self, request: Request, **_: object) -> Response:
        return Response(DeletionSerializer(self.deletion()).data)

    @extend_schema(
        summary="Delete the corpus. The job goes with it, so it answers 404 once it is done",
        request=ConfirmationSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, **_: object) -> Response:
        return accepted(self.deletion().request(self.body(ConfirmationSerializer)["confirm"], user=self.user))


@extend_schema_view(
    get=extend_schema(summary="What deleting a file would remove"), post=extend_schema(summary="Delete a file")
)
class SourceDeletionView(CorpusDeletionView):
    def deletion(self) -> Deletion:
        corpus = self.corpus()
        return Deletion(corpus, get_object_or_404(corpus.sources, id=self.kwargs["source_id"]))


urlpatterns = [
    path("corpora/<corpus:name>/deletion/", CorpusDeletionView.as_view()),
    path("corpora/<corpus:name>/sources/", SourcesView.as_view()),
    path("corpora/<corpus:name>/sources/<int:source_id>/deletion/", SourceDeletionView.as_view()),
]
