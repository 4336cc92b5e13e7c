from itertools import islice

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import View, layer_field
from annotator.layers.base import ORIGINS
from annotator.layers.phrasal_verbs.rules import ROWS
from annotator.models import Role
from annotator.reports import concordance
from annotator.services.exporting import in_chunks
from annotator.services.reviewing import versions
from annotator.text.sentence import PHRASAL_VERBS


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=500, help_text=help_text)


class SearchSerializer(serializers.Serializer):
    layer = layer_field(default=PHRASAL_VERBS)
    phrase = _text("A lexicon entry.")
    word = _text("One or more words in a row.")
    rule = serializers.ChoiceField(list(ROWS), required=False, allow_blank=True)
    origin = serializers.ChoiceField(ORIGINS, required=False, allow_blank=True)
    annotator = _text("Whose answer or ruling decided it.")
    status = serializers.ChoiceField(concordance.STATUSES, required=False, allow_blank=True)
    document = _text("A document's id.")
    meta = _text("key=value")


class PagedSearchSerializer(SearchSerializer):
    offset = serializers.IntegerField(default=0, min_value=0, max_value=10**9)
    limit = serializers.IntegerField(default=100, min_value=1, max_value=1000)


class ConcordanceView(View):
    @extend_schema(
        summary="Keyword-in-context lines", parameters=[PagedSearchSerializer], responses=OpenApiTypes.OBJECT
    )
    def get(self, request: Request, name: str) -> Response:
        corpus, asked = self.corpus(Role.REVIEWER), self.query(PagedSearchSerializer)
        offset, limit = asked.pop("offset"), asked.pop("limit")
        search = concordance.Search(**asked)
        hits = list(islice(concordance.find(corpus, search, offset + limit + 1), offset, None))
        seen = versions({hit[0] for hit in hits}, search.layer)
        lines = [
            line.as_json() | {"version": seen[line.record.sentence_id]}
            for line in concordance.lines(hits[:limit], search)
        ]
        return Response({"lines": lines, "more": len(hits) > limit})


class ConcordanceCsvView(View):
    @extend_schema(
        summary="All the lines, as CSV", parameters=[SearchSerializer], responses={(200, "text/csv"): OpenApiTypes.STR}
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        corpus, search = self.corpus(Role.REVIEWER), concordance.Search(**self.query(SearchSerializer))
        text = concordance.as_csv(concordance.lines(concordance.find(corpus, search), search))
        headers = {"Content-Disposition": f'attachment; filename="{corpus.name}-concordance.csv"'}
        return StreamingHttpResponse(in_chunks(text), content_type="text/csv; charset=utf-8", headers=headers)


urlpatterns = [
    path("corpora/<corpus:name>/concordance/", ConcordanceView.as_view()),
    path("corpora/<corpus:name>/concordance/csv/", ConcordanceCsvView.as_view()),
]
