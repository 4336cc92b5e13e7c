"""The job that trains a version and decides whether it goes live.

Each version trains twice. The trial leaves out the held-out documents, and is what gets scored and compared.
The detector that ships then learns from every label.
"""

from annotator.jobs.runner import Run
from annotator.wording import counted
from ml.detectors.base import Detector
from ml.detectors.catalogue import DEFAULT
from ml.detectors.evaluation import score_on
from ml.detectors.scoring import gain_interval
from ml.models import Version
from ml.training import versions
from ml.training.material import CannotLearn, Material
from ml.training.schedule import note_attempt
from ml.training.scores import describe_score, errors_as_json, score_as_json
from ml.training.suggesting import apply_live, is_adaptive

FEWEST_JUDGES = 10
"""Fewer held-out spans cannot show that one version is clearly worse than another."""


def train(run: Run, layer: str, detector: str = DEFAULT, force: bool = False) -> str:
    """`force` makes the version live whatever its score."""
    note_attempt(run.corpus, layer)
    run.progress(0, "Reading the labels")
    try:
        message = _train_version(run, Material.read(run.corpus, layer), detector, force)
    except CannotLearn as reason:
        message = str(reason)
    apply_live(run, layer)
    return message


def update_routing(run: Run, layer: str) -> str:
    """What a request to train comes to under adaptive routing."""
    if not is_adaptive(run.corpus):
        return train(run, layer)
    from ml.routing.update import route

    return route(run, layer)


def _train_version(run: Run, material: Material, name: str, force: bool) -> str:
    corpus, layer, digest = material.corpus, material.layer, material.digest(name)
    same = versions.versions_of(corpus, layer).filter(digest=digest).first()
    if same and versions.has_files(same):
        if force:
            versions.make_live(same)
        run.result = {"version": same.number, "live": same.live, "score": same.score, "unchanged": True}
        state = "is live" if same.live else "is not live"
        return f"Nothing has changed since version {same.number}, which {state}."

    counts = material.counts()
    run.progress(0.1, f"Learning from {counted(counts['sentences'], 'sentence')}")
    shipped = material.train(name, material.examples, material.context)
    version = Version(
        corpus=corpus, layer=layer, detector=name, data=counts, settings=material.settings(name), digest=digest
    )
    run.progress(0.5, "Scoring on held-out sentences")
    trial = _trial(material, version)
    worse, version.verdict = _compare(material, trial)
    if worse and force:
        version.verdict += " It was made live on request."
    with versions.draft_folder(corpus) as draft:
        parts = {
            versions.DETECTOR: (shipped, list(material.examples)),
            versions.TRIAL: (trial, material.open_to_trials),
        }
        versions.write_files(draft, parts)
        with run.batch():
            versions.publish(version, draft, live=force or not worse)
    versions.prune(corpus, layer)

    run.result = {"version": version.number, "live": version.live, "score": version.score}
    score = f"Held out: {describe_score(version.score)}." if version.score else "Too few labels to score it yet."
    return (
        f"Version {version.number} ({name}) learned from {counted(counts['sentences'], 'sentence')} "
        f"and {'is live' if version.live else 'did not go live'}. {score} {version.verdict}"
    ).strip()


def _trial(material: Material, version: Version) -> Detector | None:
    """Train without the held-out documents, and note on the version how that does on them."""
    judges = material.pick(material.held_out)
    if not any(example.spans for example in judges):
        return None
    try:
        trial = material.train(version.detector, material.open_to_trials, material.blind_context)
    except CannotLearn:
        return None
    result = score_on(trial, judges)
    version.score = score_as_json(judges, result, material.typed)
    version.errors = errors_as_json(material.held_out, judges, result)
    return trial


def _compare(material: Material, trial: Detector | None) -> tuple[bool, str]:
    """Whether the trial is clearly worse than the live version's, on held-out sentences that neither has seen."""
    live = versions.live_version(material.corpus, material.layer)
    if not (trial and live and live.score and versions.has_files(live)):
        return False, ""
    seen = versions.trial_sentences(live)
    judges = material.pick(pk for pk in material.held_out if pk not in seen)
    if sum(len(example.spans) for example in judges) < FEWEST_JUDGES:
        return False, f"Too few held-out labels to compare it with version {live.number}."
    new, old = score_on(trial, judges), score_on(versions.open_version(live, versions.TRIAL), judges)
    worse = gain_interval(new.by_group, old.by_group)[1] < 0
    figures = f"F {new.counts.f:.1%} against {old.counts.f:.1%} on the same sentences"
    if worse:
        return True, f"Clearly worse than version {live.number}: {figures}."
    return False, f"Compared with version {live.number}: {figures}."
