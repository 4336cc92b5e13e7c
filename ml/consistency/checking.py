"""The job that looks for inconsistent decisions."""

from typing import Any

from annotator.jobs.runner import Run
from annotator.wording import counted
from ml.consistency.occurrences import Occurrence
from ml.consistency.suspects import FOLDS, find_suspects, out_of_fold
from ml.detectors.scoring import is_decided
from ml.examples import examples_by_id
from ml.models import Report
from ml.training.evaluating import store_report
from ml.training.material import Material

MOST = 300


def check(run: Run, layer: str) -> str:
    run.progress(0, "Reading the labels")
    material = Material(run.corpus, layer, examples_by_id(run.corpus, layer))
    ids, examples = list(material.examples), material.pick(material.examples)
    guesses = out_of_fold(
        layer, examples, material.context, lambda done: run.progress(done / FOLDS, "Asking the detector")
    )

    def place(occurrence: Occurrence) -> dict[str, Any]:
        return {"sentence": ids[occurrence.example], "tokens": occurrence.tokens, "label": occurrence.label}

    suspects = [
        place(suspect.occurrence)
        | {key: getattr(suspect, key) for key in ("suspicion", "doubt", "agree", "differ")}
        | {"rivals": [place(rival) for rival in suspect.rivals]}
        for suspect in find_suspects(layer, examples, guesses, MOST)
    ]
    labelled = sum(map(is_decided, examples))
    content = {"sentences": labelled, "with_detector": any(guesses), "suspects": suspects}
    store_report(run, layer, Report.CONSISTENCY, content)
    return (
        f"Found {counted(len(suspects), 'decision')} worth a second look in {counted(labelled, 'labelled sentence')}."
    )
