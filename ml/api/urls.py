from django.urls import include, path

urlpatterns = [path("", include(f"ml.api.{module}")) for module in ["detectors", "routing", "consistency"]]
