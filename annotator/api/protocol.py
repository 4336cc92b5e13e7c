"""How every call reads its body, writes its answer and reports an error."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

import orjson
from rest_framework import exceptions, negotiation, parsers, renderers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import limits
from annotator.errors import Conflict, GoldsiftError


class Renderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else orjson.dumps(data, default=_plain, option=orjson.OPT_NON_STR_KEYS)


def _plain(value: Any) -> Any:
    return value._asdict() if hasattr(value, "_asdict") else str(value)


class TooLarge(exceptions.APIException):
    status_code = 413
    default_detail = f"The body is over {limits.REQUEST_BYTES:,} bytes."


class Parser(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(limits.REQUEST_BYTES + 1)
        if len(body) > limits.REQUEST_BYTES:
            raise TooLarge
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"The body is not JSON: {error}") from error


class Negotiation(negotiation.DefaultContentNegotiation):
    """Each call has one kind of answer, whatever the Accept header asks for."""

    def select_renderer(
        self, request: Request, renderers: Iterable[renderers.BaseRenderer], format_suffix: str | None = None
    ) -> tuple[renderers.BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def explain(error: Exception, context: Mapping[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler

    if isinstance(error, GoldsiftError):
        return Response({"detail": str(error)}, status=409 if isinstance(error, Conflict) else 400)
    return exception_handler(error, dict(context))
