import os
from importlib import import_module

from django.apps import AppConfig


class MlConfig(AppConfig):
    name = "ml"

    def ready(self) -> None:
        # Training leaves the other cores to annotators. The libraries read this when a job first imports them.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        # In this order, so that a live version suggests again once the paper's queue is restored.
        import_module("ml.routing.receivers")
        import_module("ml.training.receivers")
