from ml.models.training import Report, Schedule, Version

__all__ = ["Report", "Schedule", "Version"]
