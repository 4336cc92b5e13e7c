"""Corpora, their settings and their jobs."""

from django.core.exceptions import PermissionDenied
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, View, accepted
from annotator.errors import GoldsiftError
from annotator.jobs.runner import retry
from annotator.layers.options import current_values
from annotator.models import Role
from annotator.reports.progress import summary
from annotator.services.access import corpora_of, job_for, require
from annotator.services.corpora import configure, create_corpus


class CorpusSerializer(serializers.Serializer):
    name = serializers.CharField()
    size = serializers.IntegerField(read_only=True)
    role = serializers.CharField(read_only=True)


class CorporaView(View):
    @extend_schema(summary="The caller's corpora", responses=CorpusSerializer(many=True))
    def get(self, request: Request) -> Response:
        return Response(CorpusSerializer(corpora_of(self.user), many=True).data)

    @extend_schema(summary="Create a corpus (site admins)", request=CorpusSerializer, responses={201: CorpusSerializer})
    def post(self, request: Request) -> Response:
        if not self.user.is_superuser:
            raise PermissionDenied("Only a site admin can create a corpus.")
        corpus = create_corpus(self.body(CorpusSerializer)["name"])
        return Response({"name": corpus.name, "size": 0, "role": Role.ADMIN}, status=201)


class StatusView(View):
    @extend_schema(summary="Counts and progress", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, name: str) -> Response:
        return Response(summary(self.corpus(Role.REVIEWER)))


class SettingsView(View):
    @extend_schema(summary="The settings", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, name: str) -> Response:
        return Response(current_values(self.corpus().settings))

    @extend_schema(
        summary="Change settings; 202 with a job where the corpus must be triaged again",
        request=OpenApiTypes.OBJECT,
        responses={200: OpenApiTypes.OBJECT, 202: JobSerializer},
    )
    def patch(self, request: Request, name: str) -> Response:
        corpus = self.corpus()
        if not isinstance(request.data, dict):
            raise GoldsiftError('Send an object, such as {"votes": 2}.')
        job = configure(corpus=corpus, changes=request.data, user=self.user)
        return accepted(job) if job else Response(current_values(corpus.settings))


class JobView(View):
    @extend_schema(summary="A job's state", responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(JobSerializer(job_for(self.user, job_id)).data)


class RetryView(View):
    @extend_schema(summary="Run a failed job again", request=None, responses={202: JobSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        job = job_for(self.user, job_id)
        require(self.user, job.corpus, Role.ADMIN)
        retry(job)
        job.refresh_from_db()
        return accepted(job)


urlpatterns = [
    path("corpora/", CorporaView.as_view()),
    path("corpora/<corpus:name>/status/", StatusView.as_view()),
    path("corpora/<corpus:name>/settings/", SettingsView.as_view()),
    path("jobs/<int:job_id>/", JobView.as_view()),
    path("jobs/<int:job_id>/retry/", RetryView.as_view()),
]
