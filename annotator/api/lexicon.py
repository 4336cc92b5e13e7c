"""A corpus's candidates. The `lexicon` export lists them too, and an import adds many."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, View, accepted
from annotator.services.lexicon import add_candidates, edit_candidate


class CandidateSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    phrase = serializers.CharField(max_length=200)
    separable = serializers.BooleanField(allow_null=True, default=None, help_text="Null has it inferred.")
    retired = serializers.BooleanField(default=False)


class PhrasesSerializer(serializers.Serializer):
    phrases = serializers.ListField(child=serializers.CharField(max_length=200), allow_empty=False, max_length=10_000)
    separable = serializers.BooleanField(allow_null=True, default=None)


class CandidatesView(View):
    @extend_schema(summary="The candidates", responses=CandidateSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return Response(list(self.corpus().candidates.order_by("id").values("id", "phrase", "separable", "retired")))

    @extend_schema(summary="Add candidates", request=PhrasesSerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        return accepted(add_candidates(corpus=self.corpus(), user=self.user, **self.body(PhrasesSerializer)))


class CandidateView(View):
    @extend_schema(
        summary="Edit or retire a candidate; 202 with a job where the corpus must be triaged again",
        request=CandidateSerializer,
        responses={202: JobSerializer, 204: None},
    )
    def put(self, request: Request, candidate_id: int, **_: Any) -> Response:
        candidate = get_object_or_404(self.corpus().candidates, id=candidate_id)
        job = edit_candidate(candidate=candidate, user=self.user, **self.body(CandidateSerializer))
        return accepted(job) if job else Response(status=204)


urlpatterns = [
    path("corpora/<corpus:name>/candidates/", CandidatesView.as_view()),
    path("corpora/<corpus:name>/candidates/<int:candidate_id>/", CandidateView.as_view()),
]
