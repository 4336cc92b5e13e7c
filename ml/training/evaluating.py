"""Jobs that score detectors on a corpus's labels and make no version."""

from collections.abc import Callable
from typing import Any

from annotator.errors import GoldsiftError
from annotator.jobs.runner import Run
from annotator.wording import counted
from ml.detecting import using_uploads
from ml.detectors.base import Example
from ml.detectors.catalogue import DEFAULT, DETECTORS, detector_class
from ml.detectors.evaluation import Result, cross_validate, score_on
from ml.detectors.scoring import is_decided
from ml.inputs import Inputs
from ml.models import Report
from ml.training.material import ENCODER, CannotLearn, Material
from ml.training.requests import ALL
from ml.training.scores import describe_score, score_as_json
from ml.training.versions import live_version

CURVE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)


def store_report(run: Run, layer: str, kind: str, content: dict[str, Any]) -> None:
    with run.batch():
        Report.objects.update_or_create(corpus=run.corpus, layer=layer, kind=kind, defaults={"content": content})


def evaluate(run: Run, layer: str, detector: str, folds: int, test: dict[str, Any] | None) -> str:
    """By cross-validation, or on a test file. The result is None where there is nothing to score."""
    try:
        with using_uploads(run, test["paths"] if test else []):
            judges = _read_test(Inputs(**test), layer) if test else None
            return _evaluate(run, Material.read(run.corpus, layer), detector, folds, judges)
    except CannotLearn as reason:
        return str(reason)


def _evaluate(run: Run, material: Material, detector: str, folds: int, judges: list[Example] | None) -> str:
    names = _all_names(material) if detector == ALL else [detector]
    examples, systems = judges or material.pick(material.examples), []
    for number, name in enumerate(names):

        def report(done: int, number: int = number, name: str = name) -> None:
            run.progress((number + done / folds) / len(names), f"Scoring {name}")

        report(0)
        try:
            result = _score(material, name, folds, judges, report)
            systems.append({"detector": name} | score_as_json(examples, result, material.typed))
        except GoldsiftError as error:
            if name == ENCODER == detector:
                raise
            systems.append({"detector": name, "problem": str(error)})
    scored = [system for system in systems if "f" in system]
    if not scored:
        return systems[0]["problem"]
    run.result = {"layer": material.layer, "sentences": sum(map(is_decided, examples)), "systems": systems}
    if judges:
        trained_on = {tuple(example.sentence.tokens) for example in material.examples.values() if is_decided(example)}
        run.result["also_in_corpus"] = sum(tuple(example.sentence.tokens) in trained_on for example in judges)
    else:
        run.result["folds"] = folds
        if detector == ALL:
            store_report(run, material.layer, Report.COMPARISON, run.result)
    return "\n".join(f"{system['detector']}: {describe_score(system)}" for system in scored)


def _all_names(material: Material) -> list[str]:
    """The encoder needs a download, so it only joins in where the corpus names one."""
    return [name for name in DETECTORS[material.layer] if name != ENCODER or material.corpus.settings.encoder]


def _score(
    material: Material, name: str, folds: int, judges: list[Example] | None, on_fold: Callable[[int], None]
) -> Result:
    if judges:
        return score_on(material.train(name, material.examples, material.context), judges)
    kind, examples = detector_class(material.layer, name), material.pick(material.examples)
    return cross_validate(kind, examples, material.blind_context, folds, on_fold=on_fold)


def _read_test(inputs: Inputs, layer: str) -> list[Example]:
    examples = [Example(sentence, sentence.labels[layer]) for sentence in inputs.read() if layer in sentence.labels]
    if not examples:
        raise CannotLearn(f"The test file has no labels for {layer}, so there is nothing to score against.")
    return examples


def learning_curve(run: Run, layer: str) -> str:
    """The live kind of detector, trained on growing parts of the labels and scored on the same held-out sentences."""
    try:
        material = Material.read(run.corpus, layer)
    except CannotLearn as reason:
        return str(reason)
    version = live_version(run.corpus, layer)
    name, judges = version.detector if version else DEFAULT, material.pick(material.held_out)
    ids = sorted(material.open_to_trials, key=material.lots.__getitem__)
    labelled = [pk for pk in ids if is_decided(material.examples[pk])]
    by_rule = [pk for pk in ids if not is_decided(material.examples[pk])]
    sizes = sorted({round(share * len(labelled)) for share in CURVE_SHARES} - {0})
    points = []
    for size in sizes if any(example.spans for example in judges) else ():
        run.progress(size / len(labelled) * 0.8, f"Learning from {counted(size, 'sentence')}")
        try:
            detector = material.train(name, sorted(labelled[:size] + by_rule), material.blind_context)
        except CannotLearn:
            continue
        points.append({"sentences": size} | score_as_json(judges, score_on(detector, judges), material.typed))
    if not points:
        return "Too few labels to hold some out and still learn. Annotate or import more."
    run.result = {"layer": layer, "detector": name, "held_out": len(judges), "points": points}
    store_report(run, layer, Report.CURVE, run.result)
    return f"Drew the curve up to {counted(points[-1]['sentences'], 'sentence')}."
