"""Decisions that are worth a second look."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import JobSerializer, LayerSerializer, View, accepted
from annotator.models import Role
from ml.models import Report
from ml.reports import current_suspects, find_report
from ml.training.requests import request_consistency


class DecisionInContextSerializer(serializers.Serializer):
    sentence = serializers.DictField(help_text="Its id, position and tokens.")
    tokens = serializers.ListField(child=serializers.IntegerField())
    marked = serializers.BooleanField()
    tag = serializers.CharField(allow_null=True, help_text="An entity's type.")


class SuspectSerializer(DecisionInContextSerializer):
    suspicion = serializers.FloatField()
    doubt = serializers.FloatField(allow_null=True, help_text="How sure the detector is that it is wrong, from 0.8.")
    agree = serializers.IntegerField(help_text="Like cases that were decided the same way.")
    differ = serializers.IntegerField(help_text="Like cases that were decided otherwise.")
    rivals = DecisionInContextSerializer(many=True)


class ConsistencySerializer(serializers.Serializer):
    checked = serializers.DateTimeField(allow_null=True)
    suspects = SuspectSerializer(many=True)


class ConsistencyView(View):
    @extend_schema(
        summary="What the latest consistency check found, most suspicious first",
        parameters=[LayerSerializer],
        responses=ConsistencySerializer,
    )
    def get(self, request: Request, name: str) -> Response:
        corpus = self.corpus(Role.REVIEWER)
        report = find_report(corpus, self.query(LayerSerializer)["layer"], Report.CONSISTENCY)
        suspects = current_suspects(corpus, report) if report else []
        return Response({"checked": report and report.updated, "suspects": suspects})

    @extend_schema(summary="Check consistency", request=LayerSerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        corpus = self.corpus(Role.REVIEWER)
        return accepted(request_consistency(corpus, self.body(LayerSerializer)["layer"], user=self.user))


urlpatterns = [path("corpora/<corpus:name>/consistency/", ConsistencyView.as_view())]
