"""What the annotator's screen asks for, beside items."""

from django.contrib.auth.models import User
from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import LayerSerializer, SpanSerializer, View
from annotator.api.queue import ItemSerializer
from annotator.models import Role
from annotator.reports import aids
from annotator.reports.own_answers import recent_answers
from annotator.services.access import item_for


def identity(user: User) -> str:
    """Tells people apart, also from those of an earlier installation at the same address."""
    return f"{user.id}@{user.date_joined.timestamp():.6f}"


class IdentityView(View):
    @extend_schema(
        summary="Who is calling",
        responses=inline_serializer("Identity", {"name": serializers.CharField(), "identity": serializers.CharField()}),
    )
    def get(self, request: Request) -> Response:
        return Response({"name": self.user.username, "identity": identity(self.user)})


class OwnAnswerSerializer(serializers.Serializer):
    item = ItemSerializer()
    key = serializers.UUIDField()
    spans = SpanSerializer(many=True)
    flag = serializers.BooleanField()
    comment = serializers.CharField(allow_blank=True)
    ruled = serializers.BooleanField(help_text="Whether a reviewer's ruling outranks any new answer.")


class OwnAnswersView(View):
    @extend_schema(
        summary="The caller's latest answers",
        description="To change one, send a new label for its item.",
        parameters=[LayerSerializer],
        responses=OwnAnswerSerializer(many=True),
    )
    def get(self, request: Request, name: str) -> Response:
        return Response(recent_answers(self.corpus(Role.ANNOTATOR), self.user, self.query(LayerSerializer)["layer"]))


class ExampleSerializer(serializers.Serializer):
    phrase = serializers.CharField()
    sentence = serializers.DictField(help_text="tokens, offsets")
    tokens = serializers.ListField(child=serializers.IntegerField())
    tag = serializers.CharField()
    decision = serializers.BooleanField()
    origin = serializers.CharField()


class ExamplesView(View):
    @extend_schema(summary="Decided uses of an item's phrasal verbs", responses=ExampleSerializer(many=True))
    def get(self, request: Request, item_id: int) -> Response:
        return Response(aids.examples(item_for(self.user, item_id, Role.ANNOTATOR)))


class WordSerializer(serializers.Serializer):
    word_class = serializers.CharField(allow_null=True, help_text="IV or correct-OOV, unless it is marked.")
    is_word = serializers.BooleanField(help_text="False for mentions, hashtags, URLs, emoji, numbers and punctuation.")
    normal_forms = serializers.ListField(child=serializers.CharField(), help_text="The likeliest first.")


class WordsView(View):
    @extend_schema(summary="The class and normal forms of each token of an item", responses=WordSerializer(many=True))
    def get(self, request: Request, item_id: int) -> Response:
        return Response(aids.words(item_for(self.user, item_id, Role.ANNOTATOR)))


urlpatterns = [
    path("identity/", IdentityView.as_view()),
    path("corpora/<corpus:name>/my-answers/", OwnAnswersView.as_view()),
    path("items/<int:item_id>/examples/", ExamplesView.as_view()),
    path("items/<int:item_id>/words/", WordsView.as_view()),
]
