"""Where training joins in with the rest of Goldsift."""

import logging
import shutil
import time
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from annotator import signals
from annotator.errors import GoldsiftError
from annotator.jobs.runner import Run
from annotator.models import Corpus
from ml.models import Version, models_folder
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


@receiver(post_delete, sender=Corpus)
def delete_models(instance: Corpus, **_: Any) -> None:
    transaction.on_commit(partial(shutil.rmtree, models_folder(instance.id), ignore_errors=True))
