from ml.models.training import Report, Schedule, Version, models_folder

__all__ = ["Report", "Schedule", "Version", "models_folder"]
