"""Where adaptive routing stands. The settings switch it, and `train/` updates it."""

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import LayerSerializer, View
from annotator.models import Role
from ml.routing.state import report


class RoutingView(View):
    @extend_schema(
        summary="Whether to go on, spot-check or stop, and estimated F against decisions",
        parameters=[LayerSerializer],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, name: str) -> Response:
        return Response(report(self.corpus(Role.REVIEWER), self.query(LayerSerializer)["layer"]))


class AdviceView(View):
    @extend_schema(
        summary="Whether to go on, spot-check or stop", parameters=[LayerSerializer], responses=OpenApiTypes.OBJECT
    )
    def get(self, request: Request, name: str) -> Response:
        found = report(self.corpus(Role.ANNOTATOR), self.query(LayerSerializer)["layer"])
        return Response({key: found[key] for key in ("advice", "message", "can_stop", "target")})


urlpatterns = [
    path("corpora/<corpus:name>/routing/", RoutingView.as_view()),
    path("corpora/<corpus:name>/advice/", AdviceView.as_view()),
]
