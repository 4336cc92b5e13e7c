from ml.models.routing import Route
from ml.models.training import Report, Schedule, Version, models_folder

__all__ = ["Report", "Route", "Schedule", "Version", "models_folder"]
