"""`goldsift simulate`: a corpus's labels replayed under each way of ordering the queue."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from annotator.layers.entities import UNTYPED
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.text.sentence import ENTITIES, PHRASAL_VERBS
from annotator.wording import counted
from ml.charts import Chart, Point, Series
from ml.detectors.base import Example
from ml.detectors.scoring import is_decided
from ml.routing.replays import ADAPTIVE, PAPER, RANDOM, STRATEGIES, Replay, TweetReplay, VerbReplay
from ml.routing.simulation import Curve, mean_curve, play
from ml.training.material import CannotLearn, Material

TITLES = {PAPER: "The paper's queue", RANDOM: "Random order", ADAPTIVE: "Adaptive routing"}
TWEET_TARGET = 0.95
ROWS = 12

Comparison = dict[str, Any]
"""What `simulate --json` prints for a layer."""


class Plan(NamedTuple):
    seeds: int
    error_rate: float
    decisions: int | None  # the most; by default, as many as the paper's queue holds
    batch: int | None
    target: float | None
    folds: int | None
    untyped: bool


def compare(material: Material, plan: Plan, on_run: Callable[[], object]) -> Comparison:
    replay, runs = _replay(material, plan), dict[str, list[Curve]]()
    most = plan.decisions or replay.paper_size
    for strategy in STRATEGIES:
        runs[strategy] = []
        for seed in range(plan.seeds):
            limit = replay.paper_size if strategy == PAPER else most
            curve = play(replay, strategy, seed, most=limit, error_rate=plan.error_rate, batch=plan.batch or 0)
            runs[strategy].append(curve)
            on_run()
    means = {strategy: mean_curve(curves) for strategy, curves in runs.items()}
    target = plan.target or (min(1.0, means[PAPER].f[-1]) if material.layer == PHRASAL_VERBS else TWEET_TARGET)
    strategies = {
        strategy: {
            "decisions_to_target": means[strategy].reaches(target - 1e-9),
            "curve": [
                {"decisions": at, "f": round(f, 4)} for at, f in zip(*means[strategy], strict=True) if at <= most
            ],
        }
        for strategy in STRATEGIES
    }
    about = {"layer": material.layer, "paper_queue": replay.paper_size, **plan._asdict()}
    return about | {"decisions": most, "target": target, "strategies": strategies}


def _replay(material: Material, plan: Plan) -> Replay:
    context, examples = material.blind_context, list(material.examples.values())
    if material.layer == PHRASAL_VERBS:
        return VerbReplay(list(filter(is_decided, examples)), Lexicon(context.lexicon), context.settings)
    if not (examples := [example for example in examples if example.complete]):
        raise CannotLearn("No tweet is labelled in full.")
    typed = material.layer == ENTITIES and material.typed and not plan.untyped
    if material.layer == ENTITIES and not typed:
        examples = [Example(each.sentence, [span._replace(tag=UNTYPED) for span in each.spans]) for each in examples]
    return TweetReplay(material.layer, examples, context, plan.folds, typed)


def _curves(found: Comparison) -> Iterator[tuple[str, Curve]]:
    for strategy, result in found["strategies"].items():
        yield TITLES[strategy], Curve(*([point[key] for point in result["curve"]] for key in ("decisions", "f")))


def chart(found: Comparison) -> Chart:
    series = [Series(title, list(map(Point, *curve))) for title, curve in _curves(found)]
    return Chart("Corpus F against decisions", "Decisions", "Corpus F", series, ("Target", found["target"]))


def table(found: Comparison) -> Iterator[str]:
    """A queue that has run out keeps its last F."""
    most, curves = found["decisions"], dict(_curves(found))
    annotator = f"an annotator who errs at {found['error_rate']:.0%}" if found["error_rate"] else "a perfect annotator"
    yield f"{found['layer']}: corpus F with {annotator}, mean of {counted(found['seeds'], 'seed')}"
    yield f"{'Decisions':>14}" + "".join(f"{title:>20}" for title in curves)
    rounds = (factor * 10**power for power in range(10) for factor in (1, 2, 5))
    for at in (*range(0, most, next(step for step in rounds if step * ROWS >= most)), most):
        yield f"{at:>14,}" + "".join(f"{100 * curve.at(at):>20.1f}" for curve in curves.values())
    needed = (result["decisions_to_target"] for result in found["strategies"].values())
    cells = ("not reached" if at is None else f"{at:,.0f} ({at / max(1, found['paper_queue']):.0%})" for at in needed)
    yield f"To reach {100 * found['target']:.1f}".rjust(14) + "".join(f"{cell:>20}" for cell in cells)
    yield f"Shares are of the paper's queue, which takes {counted(found['paper_queue'], 'decision')}."
