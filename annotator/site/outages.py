"""Failures that are the installation's rather than the code's: a clear answer and one line in the log."""

import errno
import logging
import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse

from annotator import limits


def cause_of(error: BaseException | None) -> str | None:
    if isinstance(error, OperationalError | InterfaceError):
        return "The database is down or busy, or its disk is full."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The server's disk is full."
    return None


def server_error(request: HttpRequest) -> HttpResponse:
    if cause := cause_of(sys.exception()):
        response = _answer(request, 503, f"{cause} Try again shortly, and tell the site's operator if it lasts.")
        response["Retry-After"] = "5"
        return response
    return _answer(request, 500, "Goldsift hit an unexpected error. The server's log has the details.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        host = request.META.get("HTTP_HOST", "")
        advice = "Start it with that name in GOLDSIFT_HOSTS, or with its public address in GOLDSIFT_URL."
        return _answer(request, 400, f"Goldsift is not set up to answer at {host!r}. {advice}")
    if isinstance(exception, RequestDataTooBig):
        return _answer(request, 413, f"The request is over {limits.REQUEST_BYTES:,} bytes.")
    return _answer(request, 400, f"Goldsift could not read this request. {exception}")


def _answer(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """No template, because a page's frame needs the database."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    return HttpResponse(message + "\n", content_type="text/plain; charset=utf-8", status=status)


class Shorten(logging.Filter):
    """Keeps tracebacks for bugs, and drops the answers to health probes."""

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if cause_of(error):
            record.msg, record.args, record.exc_info = f"{record.getMessage()}: {error}".partition("\n")[0], (), None
        elif isinstance(error, DisallowedHost):
            record.msg, record.args, record.exc_info = "Refused a host name that is not in GOLDSIFT_HOSTS.", (), None
        return getattr(getattr(record, "request", None), "path", "") != "/healthz"
