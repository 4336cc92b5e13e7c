"""/healthz: 200 while the database and Redis answer and a worker is alive."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotator.jobs.leases import living_workers

if TYPE_CHECKING:
    from redis import Redis


def broker_answers() -> bool:
    """The embedded broker lives in the worker, so only Redis can fail alone."""
    if not settings.REDIS_URL:
        return True
    from redis import RedisError

    try:
        return bool(_redis().ping())
    except RedisError:
        return False


@cache
def _redis() -> "Redis":
    from redis import Redis

    return Redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2)


@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        database, workers = True, len(living_workers())
    except (DatabaseError, InterfaceError):
        database, workers = False, 0
    parts = {"database": database, "broker": broker_answers(), "workers": workers}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


urlpatterns = [path("healthz", health, name="health")]
