"""The annotator's calls."""

from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import SpanSerializer, View, id_field, layer_field
from annotator.models import Item, Role
from annotator.reports.items import present
from annotator.reports.progress import open_items
from annotator.services import queue
from annotator.services.access import item_for
from annotator.services.labelling import submit
from annotator.services.spot_checks import lease_checks
from annotator.text.sentence import spans_from_json

MOST_ITEMS = 1000


class QueueSerializer(serializers.Serializer):
    layer = layer_field()
    count = serializers.IntegerField(default=10, min_value=0, help_text=f"At most {MOST_ITEMS} come at a time.")
    queue = serializers.ChoiceField([Item.QUEUE, Item.SPOT_CHECKS], default=Item.QUEUE)
    have = serializers.ListField(
        child=id_field(), default=list, max_length=5000, help_text="Items to renew and not send again."
    )
    unskip = serializers.BooleanField(default=False, help_text="Offer the items that the caller skipped again.")


class ItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    layer = layer_field()
    sentence = serializers.DictField(help_text="id, position, tokens, text, offsets, document, before, after, syntax")
    options = SpanSerializer(many=True)
    whole = serializers.BooleanField(help_text="Whether the answer covers the whole sentence.")
    why = serializers.CharField(allow_null=True)
    suggestion = SpanSerializer(many=True, allow_null=True)


class QueueView(View):
    @extend_schema(
        summary="Lease items to answer",
        request=QueueSerializer,
        responses=inline_serializer(
            "Leased",
            {
                "items": ItemSerializer(many=True),
                "open": serializers.DictField(
                    child=serializers.IntegerField(),
                    help_text="Open items in each queue, with the checks yet to be drawn.",
                ),
                "skipped": serializers.IntegerField(help_text="Once the queue runs out: how many the caller skipped."),
            },
        ),
    )
    def post(self, request: Request, name: str) -> Response:
        corpus, asked = self.corpus(Role.ANNOTATOR), self.body(QueueSerializer)
        mine = {"corpus": corpus, "user": self.user, "layer": asked["layer"]}
        if asked["unskip"]:
            queue.unskip(**mine)
        count = min(asked["count"], MOST_ITEMS)
        lease = lease_checks if asked["queue"] == Item.SPOT_CHECKS else queue.lease_items
        leases = lease(**mine, count=count, have=set(asked["have"]))
        return Response(
            {
                "items": present(corpus, [lease.item for lease in leases], [lease.suggestion for lease in leases]),
                "open": open_items(corpus, asked["layer"]),
                "skipped": queue.skipped(**mine).count() if len(leases) < count else 0,
            }
        )


class GiveBackSerializer(serializers.Serializer):
    items = serializers.ListField(child=id_field(), max_length=5000)
    skip = serializers.BooleanField(default=False, help_text="Do not offer them to the caller again.")


class GiveBackView(View):
    @extend_schema(summary="Skip items, or free them for others", request=GiveBackSerializer, responses={204: None})
    def post(self, request: Request, name: str) -> Response:
        corpus, asked = self.corpus(Role.ANNOTATOR), self.body(GiveBackSerializer)
        queue.give_back(corpus=corpus, user=self.user, item_ids=asked["items"], skip=asked["skip"])
        return Response(status=204)


class LabelSerializer(serializers.Serializer):
    key = serializers.UUIDField(help_text="New for each label. Sending it again stores nothing.")
    spans = SpanSerializer(many=True, required=False, help_text="None means none of the options shown.")
    flag = serializers.BooleanField(required=False, help_text="Send the item to a reviewer instead of answering.")
    comment = serializers.CharField(required=False, allow_blank=True, max_length=5000)
    undo = serializers.UUIDField(required=False, help_text="The key of the caller's label to take back.")
    seconds = serializers.FloatField(required=False, allow_null=True, min_value=0, max_value=10**9)


Saved = inline_serializer("Saved", {"id": serializers.IntegerField(), "key": serializers.UUIDField()})


class LabelsView(View):
    @extend_schema(summary="Answer, flag or undo", request=LabelSerializer, responses={200: Saved, 201: Saved})
    def post(self, request: Request, item_id: int) -> Response:
        item, given = item_for(self.user, item_id, Role.ANNOTATOR), self.body(LabelSerializer)
        label, is_new = submit(item=item, user=self.user, spans=spans_from_json(given.pop("spans", [])), **given)
        return Response({"id": label.id, "key": label.key}, status=201 if is_new else 200)


urlpatterns = [
    path("items/<int:item_id>/labels/", LabelsView.as_view()),
    path("corpora/<corpus:name>/queue/", QueueView.as_view()),
    path("corpora/<corpus:name>/queue/give-back/", GiveBackView.as_view()),
]
