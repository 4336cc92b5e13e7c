"""Starting the jobs of this app. Tasks go by name, so that the web process never imports a learner."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotator.errors import GoldsiftError
from annotator.jobs.runner import enqueue
from annotator.layers.catalogue import LAYERS
from annotator.models import Corpus, Job
from ml.detectors.catalogue import DEFAULT, DETECTORS
from ml.models import Version
from ml.training.versions import make_live

TRAIN = "ml.training.retraining.train"
EVALUATE = "ml.training.evaluating.evaluate"
CURVE = "ml.training.evaluating.learning_curve"
ALL = "all"
FOLDS = 5
TRIES_KEPT = timedelta(minutes=5)


def training_lane(layer: str) -> str:
    return f"train {layer}"


def routing_lane(layer: str) -> str:
    return f"route {layer}"


def corpus_layers(corpus: Corpus) -> list[str]:
    """Those that the corpus has text for."""
    kinds = set(corpus.sources.values_list("kind", flat=True).distinct())
    return [name for name, layer in LAYERS.items() if layer.source_kind in kinds]


def choose_layers(corpus: Corpus, layer: str | None, detector: str, or_all: bool = False) -> list[str]:
    """The named layer, or each of the corpus's that has a detector of this name."""
    if not (layers := [layer] if layer else corpus_layers(corpus)):
        raise GoldsiftError(f"The corpus {corpus.name} has no text yet. Import a treebank or tweets first.")
    if able := [name for name in layers if detector in DETECTORS[name] or (or_all and detector == ALL)]:
        return able
    choices = "; ".join(f"{', '.join(DETECTORS[name])} for {name}" for name in layers)
    raise GoldsiftError(f"There is no detector {detector!r}. Choose one of: {choices}.")


def _about(action: str, layer: str) -> str:
    return f"{action}: {LAYERS[layer].title.lower()}"


def request_training(corpus: Corpus, layer: str, detector: str = DEFAULT, force: bool = False, **how: Any) -> Job:
    """`how` is `enqueue`'s user and here."""
    arguments = {"layer": layer, "detector": detector, "force": force}
    return _once(TRAIN, corpus, _about("Train a detector", layer), arguments, lane=training_lane(layer), **how)


def request_routing(corpus: Corpus, layer: str, **how: Any) -> Job:
    task, title = "ml.training.retraining.update_routing", _about("Update the queue", layer)
    return _once(task, corpus, title, {"layer": layer}, lane=routing_lane(layer), **how)


@transaction.atomic
def roll_back(version: Version, user: User) -> Job:
    """Make any version the live one. The job brings the queue in line with it."""
    make_live(version)
    task, title = "ml.training.suggesting.apply_live", _about(f"Suggest with version {version.number}", version.layer)
    return enqueue(task, version.corpus, title, {"layer": version.layer}, lane=training_lane(version.layer), user=user)


def request_evaluation(
    corpus: Corpus,
    layer: str,
    detector: str = DEFAULT,
    folds: int = FOLDS,
    test: dict[str, Any] | None = None,
    **how: Any,
) -> Job:
    """`test` holds the fields of a `ml.inputs.Inputs`."""
    if folds < 2:
        raise GoldsiftError(f"Cross-validation needs at least 2 folds, not {folds}.")
    arguments = {"layer": layer, "detector": detector, "folds": folds, "test": test}
    return _analysis(EVALUATE, corpus, _about("Score detectors", layer), arguments, **how)


def request_curve(corpus: Corpus, layer: str, **how: Any) -> Job:
    title = _about("Draw the learning curve", layer)
    return _analysis(CURVE, corpus, title, {"layer": layer}, **how)


def request_consistency(corpus: Corpus, layer: str, **how: Any) -> Job:
    title = _about("Check consistency", layer)
    return _analysis("ml.consistency.checking.check", corpus, title, {"layer": layer}, **how)


def request_detection(corpus: Corpus, inputs: dict[str, Any], format_name: str, user: User) -> Job:
    arguments = {"inputs": inputs, "format_name": format_name}
    return enqueue("ml.detecting.detect_files", corpus, "Label new text", arguments, lane="detect", user=user)


def request_try(corpus: Corpus, text: str) -> Job:
    """These jobs are many and short, so they belong to nobody and are soon forgotten."""
    corpus.jobs.filter(lane="try", finished__lt=timezone.now() - TRIES_KEPT).delete()
    return enqueue("ml.detecting.try_text", corpus, "Try the detectors", {"text": text}, lane="try")


def _analysis(task: str, corpus: Corpus, title: str, arguments: dict[str, Any], **how: Any) -> Job:
    """Analyses share a lane, so that they leave a worker's other threads free. A command's runs in its own process."""
    return _once(task, corpus, title, arguments, lane=None if how.get("here") else "analysis", **how)


def _once(task: str, corpus: Corpus, title: str, arguments: dict[str, Any], **how: Any) -> Job:
    """A person who asks again gets the job that is still waiting. It will see every label so far."""
    waiting = corpus.jobs.filter(state=Job.QUEUED, task=task, user=how["user"]) if how.get("user") else []
    same = next((job for job in waiting if job.arguments == arguments), None)
    return same or enqueue(task, corpus, title, arguments, **how)
