"""Where training joins in with the rest of Goldsift."""

import logging
import time
from typing import Any

from django.dispatch import receiver

from annotator import signals
from annotator.errors import GoldsiftError
from annotator.jobs.runner import Run
from ml.models import Version
from ml.training.schedule import Watcher
from ml.training.suggesting import apply_live

_watcher = Watcher()


@receiver(signals.tick)
def train_when_due(**_: Any) -> None:
    _watcher.look(time.monotonic())


@receiver(signals.triaged)
def suggest_for_new_items(run: Run, **_: Any) -> None:
    """A detector that cannot be opened does not fail the import."""
    for layer in list(Version.objects.filter(corpus=run.corpus, live=True).values_list("layer", flat=True)):
        try:
            apply_live(run, layer, only_new=True)
        except GoldsiftError as error:
            logging.getLogger(__name__).warning("New items of %s got no suggestions: %s", run.corpus.name, error)
