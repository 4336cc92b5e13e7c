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


urlpatterns = [path("corpora/<corpus:name>/routing/", RoutingView.as_view())]
