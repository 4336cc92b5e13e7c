"""/healthz: 200 while the database answers and a worker is alive."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from annotator.models import Worker


@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        workers = Worker.alive().count()
    except DatabaseError:
        return JsonResponse({"database": False, "workers": 0}, status=503)
    return JsonResponse({"database": True, "workers": workers}, status=200 if workers else 503)


urlpatterns = [path("healthz", health, name="health")]
