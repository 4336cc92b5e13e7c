"""The OpenAPI schema, and a reference page that is served from this host alone."""

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_required
from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

reference = SpectacularSwaggerSplitView.as_view(url_name="schema")

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation), name="schema"),
    # Swagger UI styles its elements inline.
    path("", login_required(csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(reference)), name="api_reference"),
]
