"""The browsable REST reference, served from this host alone."""

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe


@login_required
@require_safe
@csp_update({"style-src": ["'self'", "'unsafe-inline'"]})  # Swagger UI styles its elements inline.
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/reference.html")


urlpatterns = [path("api/", reference, name="api_reference")]
