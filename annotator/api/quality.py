"""Agreement, gold questions and guidelines."""

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import View, layer_field
from annotator.layers.catalogue import get_layer
from annotator.models import Role
from annotator.reports.guidelines import guidelines_source
from annotator.reports.quality import quality
from annotator.services.gold import draw_gold
from annotator.services.guidelines import save_guidelines


class QualityView(View):
    @extend_schema(summary="Agreement, gold accuracy and pace", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, name: str, layer: str) -> Response:
        return Response(quality(self.corpus(Role.REVIEWER), get_layer(layer).name))


class GoldSerializer(serializers.Serializer):
    layer = layer_field()
    count = serializers.IntegerField(default=20, min_value=1, max_value=1000)


class GoldView(View):
    @extend_schema(
        summary="Draw gold questions from rulings and imported labels",
        request=GoldSerializer,
        responses={201: inline_serializer("GoldDrawn", {"added": serializers.IntegerField()})},
    )
    def post(self, request: Request, name: str) -> Response:
        return Response({"added": draw_gold(self.corpus(Role.REVIEWER), **self.body(GoldSerializer))}, status=201)


class GuidelinesSerializer(serializers.Serializer):
    markdown = serializers.CharField(allow_blank=True, max_length=200_000, help_text="Empty brings back the default.")
    conventions = serializers.ListField(child=serializers.CharField(), read_only=True)


class GuidelinesView(View):
    @extend_schema(summary="A layer's guidelines", responses=GuidelinesSerializer)
    def get(self, request: Request, name: str, layer: str) -> Response:
        corpus, chosen = self.corpus(Role.ANNOTATOR), get_layer(layer)
        return Response(
            {"markdown": guidelines_source(corpus, chosen), "conventions": chosen.conventions(corpus.settings)}
        )

    @extend_schema(summary="Edit a layer's guidelines", request=GuidelinesSerializer, responses=GuidelinesSerializer)
    def put(self, request: Request, name: str, layer: str) -> Response:
        save_guidelines(self.corpus(), get_layer(layer), self.body(GuidelinesSerializer)["markdown"])
        return self.get(request, name, layer)


urlpatterns = [
    path("corpora/<corpus:name>/agreement/<slug:layer>/", QualityView.as_view()),
    path("corpora/<corpus:name>/gold/", GoldView.as_view()),
    path("corpora/<corpus:name>/guidelines/<slug:layer>/", GuidelinesView.as_view()),
]
