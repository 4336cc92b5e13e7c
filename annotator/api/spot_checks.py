"""Estimates from spot checks. The checks themselves come through the queue."""

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import View, layer_field
from annotator.models import Role
from annotator.reports.estimates import MARGIN, Sample
from annotator.services.spot_checks import MOST_SENTENCES, draw_sentences


class EstimateQuerySerializer(serializers.Serializer):
    layer = layer_field()
    margin = serializers.FloatField(
        default=MARGIN, min_value=0.001, max_value=0.5, help_text="Half the width wanted for F's interval."
    )


class EstimateView(View):
    @extend_schema(
        summary="Estimated precision, recall and F, and each rule's accuracy",
        parameters=[EstimateQuerySerializer],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, name: str) -> Response:
        corpus, asked = self.corpus(Role.REVIEWER), self.query(EstimateQuerySerializer)
        return Response(Sample(corpus, asked["layer"]).report(asked["margin"]))


class SentenceDrawSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=MOST_SENTENCES)


class SentenceDrawView(View):
    @extend_schema(
        summary="Add random whole sentences to the spot checks, to estimate what the lexicon misses",
        request=SentenceDrawSerializer,
        responses={201: inline_serializer("Drawn", {"drawn": serializers.IntegerField()})},
    )
    def post(self, request: Request, name: str) -> Response:
        corpus, asked = self.corpus(), self.body(SentenceDrawSerializer)
        return Response({"drawn": draw_sentences(corpus=corpus, count=asked["count"])}, status=201)


urlpatterns = [
    path("corpora/<corpus:name>/estimate/", EstimateView.as_view()),
    path("corpora/<corpus:name>/spot-checks/sentences/", SentenceDrawView.as_view()),
]
