"""The reviewer's calls. Each change names the `version` that the caller saw; 409 means that it has moved on."""

from uuid import UUID

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import SpanSerializer, View, id_field, layer_field
from annotator.formats.records import record_as_json
from annotator.layers.catalogue import LAYERS
from annotator.models import Item, Label, Role
from annotator.reports.history import disputed, item_history
from annotator.reports.items import present
from annotator.reports.records import record_at
from annotator.services import reviewing
from annotator.services.access import item_for
from annotator.services.sentences import ids_at
from annotator.text.sentence import spans_from_json


def _tokens_field(**options: object) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), **options)  # type: ignore[arg-type]


class DisputesSerializer(serializers.Serializer):
    layer = layer_field()
    after = id_field(default=0, help_text="The last item of the page before.")


class DisputesView(View):
    @extend_schema(
        summary="Up to 50 items that wait for a reviewer",
        parameters=[DisputesSerializer],
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, name: str) -> Response:
        corpus, asked = self.corpus(Role.REVIEWER), self.query(DisputesSerializer)
        items = list(disputed(corpus, asked["layer"]).filter(id__gt=asked["after"])[:50])
        return Response(
            {"items": [item_history(item) | shown for item, shown in zip(items, present(corpus, items), strict=True)]}
        )


class ActionSerializer(serializers.Serializer):
    kind = serializers.ChoiceField([Label.RULING, Label.REOPEN], help_text="`reopen` sends the item back.")
    version = id_field()
    spans = SpanSerializer(many=True, default=list)
    comment = serializers.CharField(default="", allow_blank=True, max_length=5000)


class ItemReviewView(View):
    @extend_schema(summary="An item's votes and history", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, item_id: int) -> Response:
        item = item_for(self.user, item_id, Role.REVIEWER)
        return Response(item_history(item) | present(item.corpus, [item])[0])

    @extend_schema(
        summary="Rule on an item, or send it back", request=ActionSerializer, responses={201: OpenApiTypes.OBJECT}
    )
    def post(self, request: Request, item_id: int) -> Response:
        item, given = item_for(self.user, item_id, Role.REVIEWER), self.body(ActionSerializer)
        reviewing.act_on_item(item=item, user=self.user, spans=spans_from_json(given.pop("spans")), **given)
        return Response(item_history(Item.objects.get(id=item_id)), status=201)


class SentenceView(View):
    @extend_schema(
        summary="A sentence's record, with its items and its version in each layer", responses=OpenApiTypes.OBJECT
    )
    def get(self, request: Request, name: str, position: int) -> Response:
        record = record_at(self.corpus(Role.REVIEWER), position)
        pk = record.sentence_id
        versions = {layer: reviewing.versions([pk], layer)[pk] for layer in record.findings}
        items = Item.objects.filter(sentence_id=pk).order_by("id").values("id", "layer", "purpose", "state")
        return Response(record_as_json(record) | {"versions": versions, "items": list(items)})


class ReopenSerializer(serializers.Serializer):
    layer = layer_field()
    tokens = _tokens_field(default=list, help_text="The phrasal verb's. Tweets are reopened whole.")
    version = id_field()
    comment = serializers.CharField(default="", allow_blank=True, max_length=5000)


class ReopenView(View):
    @extend_schema(
        summary="Reopen any decision, automatic ones too",
        request=ReopenSerializer,
        responses={201: inline_serializer("Reopened", {"item": serializers.IntegerField()})},
    )
    def post(self, request: Request, name: str, position: int) -> Response:
        corpus, given = self.corpus(Role.REVIEWER), self.body(ReopenSerializer)
        given |= {"layer": LAYERS[given["layer"]], "tokens": tuple(given["tokens"])}
        item = reviewing.reopen(
            corpus=corpus, user=self.user, sentence_id=record_at(corpus, position).sentence_id, **given
        )
        return Response({"item": item.id}, status=201)


class RulingSerializer(serializers.Serializer):
    position = id_field()
    version = id_field()
    options = serializers.ListField(
        child=_tokens_field(allow_empty=False), help_text="What is ruled on; none for the whole sentence."
    )
    spans = SpanSerializer(many=True, help_text="The positives.")


class RulingsSerializer(serializers.Serializer):
    layer = layer_field()
    rulings = RulingSerializer(many=True, allow_empty=False, max_length=1000)  # type: ignore[call-arg]
    comment = serializers.CharField(default="", allow_blank=True, max_length=5000)


class RulingsView(View):
    @extend_schema(
        summary="Decide many at once",
        request=RulingsSerializer,
        responses={201: inline_serializer("Batch", {"batch": serializers.UUIDField()})},
    )
    def post(self, request: Request, name: str) -> Response:
        corpus, given = self.corpus(Role.REVIEWER), self.body(RulingsSerializer)
        ids = ids_at(corpus, [ruling["position"] for ruling in given["rulings"]])
        rulings = [
            reviewing.Ruling(
                ids[r["position"]], r["version"], list(map(tuple, r["options"])), spans_from_json(r["spans"])
            )
            for r in given["rulings"]
        ]
        batch = reviewing.rule_on_many(
            corpus=corpus, user=self.user, layer=LAYERS[given["layer"]], rulings=rulings, comment=given["comment"]
        )
        return Response({"batch": batch}, status=201)


class UndoView(View):
    @extend_schema(
        summary="Undo a batch",
        request=None,
        responses=inline_serializer("Undone", {"undone": serializers.IntegerField()}),
    )
    def post(self, request: Request, name: str, batch: UUID) -> Response:
        return Response(
            {"undone": reviewing.undo_batch(corpus=self.corpus(Role.REVIEWER), user=self.user, batch=batch)}
        )


urlpatterns = [
    path("corpora/<corpus:name>/disputes/", DisputesView.as_view()),
    path("items/<int:item_id>/review/", ItemReviewView.as_view()),
    path("corpora/<corpus:name>/sentences/<int:position>/", SentenceView.as_view()),
    path("corpora/<corpus:name>/sentences/<int:position>/reopen/", ReopenView.as_view()),
    path("corpora/<corpus:name>/rulings/", RulingsView.as_view()),
    path("corpora/<corpus:name>/rulings/<uuid:batch>/undo/", UndoView.as_view()),
]
