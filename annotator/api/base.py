"""What the API's views share."""

from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Job, Role
from annotator.services.access import corpus_for


class View(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def corpus(self, role: str = Role.ADMIN) -> Corpus:
        """The corpus in the address, if the caller has that role in it."""
        return corpus_for(self.user, self.kwargs["name"], role)

    def body(self, shape: type[serializers.Serializer]) -> dict[str, Any]:
        return _checked(shape, self.request.data)

    def query(self, shape: type[serializers.Serializer]) -> dict[str, Any]:
        return _checked(shape, self.request.query_params.dict())


def _checked(shape: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def layer_field(**options: Any) -> serializers.ChoiceField:
    message = f'Unknown layer "{{input}}". Use one of: {", ".join(LAYERS)}.'
    return serializers.ChoiceField(list(LAYERS), error_messages={"invalid_choice": message}, **options)


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**63 - 1, **options)


class LayerSerializer(serializers.Serializer):
    layer = layer_field()


class SpanSerializer(serializers.Serializer):
    tokens = serializers.ListField(child=serializers.IntegerField(), allow_empty=False)
    tag = serializers.CharField(max_length=200)
    normal = serializers.CharField(required=False, allow_null=True, allow_blank=True, max_length=200)


class JobSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(Job.STATES)
    message = serializers.CharField(source="status")

    class Meta:
        model = Job
        fields = ["id", "title", "state", "progress", "message", "result", "created", "finished"]


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status=202)
