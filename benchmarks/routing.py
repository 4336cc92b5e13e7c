"""The decisions that adaptive routing saves, by the product's own routing code and a perfect simulated annotator."""

import argparse
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from annotator.layers.entities import UNTYPED
from annotator.layers.phrasal_verbs.rules import REJECT
from annotator.layers.settings import Settings
from annotator.text.sentence import ENTITIES, NONSTANDARD
from benchmarks.detectors.phrasal_verbs import in_papers_setting, is_development, streusle, wiktionary
from ml.detectors.base import Context, Example
from ml.inputs import Inputs
from ml.routing.replays import ADAPTIVE, PAPER, RANDOM, Replay, TweetReplay, VerbReplay
from ml.routing.simulation import Curve, mean_decisions, play

TARGET = 0.95
CORPORA = {  # each with its layer, file and folds
    "lexnorm2015": (NONSTANDARD, "lexnorm/lexnorm2015-train.norm", 5),
    "Ritter": (ENTITIES, "ritter/ner.txt", 4),
}


def verbs(data: Path, seeds: range) -> Iterator[str]:
    gold, lexicon = streusle(data), wiktionary(data)
    untouched = [example for example in gold if not is_development(example.sentence)]
    yield "| Text | Baseline: F, decisions | Order | Decisions to match it | F at 100 | 200 | 300 |"
    yield "|---|---|---|---|---|---|---|"
    runs = [(ADAPTIVE, "broad", 0.0), (ADAPTIVE, "parseme", 0.0), (RANDOM, "broad", 0.0), (ADAPTIVE, "broad", 0.05)]
    for text, examples, chosen in (("STREUSLE", gold, runs), ("Its other half alone", untouched, runs[:2])):
        baseline = VerbReplay(examples, lexicon, Settings(verdicts={"3": REJECT}))
        size = baseline.paper_size
        f = play(baseline, PAPER, 0, most=size, batch=size).f[-1]
        for strategy, scheme, error_rate in chosen:
            replay = VerbReplay(examples, lexicon, Settings(scheme=scheme))
            most = 700 if strategy == RANDOM or error_rate else 300
            curves = [play(replay, strategy, seed, most=most, error_rate=error_rate) for seed in seeds]
            order = f"{strategy}, `{scheme}`" + f", {error_rate:.0%} of answers wrong" * bool(error_rate)
            yield _row(text, f"{100 * f:.1f}, {size}", order, _share(curves, f, size), *_scores(curves))
    broad = VerbReplay([in_papers_setting(example, lexicon, False) for example in gold], lexicon, Settings())
    curves = [play(broad, ADAPTIVE, seed, most=300) for seed in seeds]
    text = "STREUSLE, relabelled so that the paper's rules are right"
    yield _row(
        text, f"100, {broad.paper_size}", "adaptive, `broad`", _share(curves, 1, broad.paper_size), *_scores(curves)
    )


def tweets(name: str, cold: bool, data: Path, seeds: range) -> Iterator[str]:
    layer, file, folds = CORPORA[name]
    replay = TweetReplay(layer, read_tweets(data / file, layer), Context(), None if cold else folds)
    start = "from a cold start" if cold else f"with a detector trained on the other {folds - 1} folds"
    for strategy in (ADAPTIVE, RANDOM):
        yield f"{name}, {start}, {strategy}: F {TARGET} after reviewing {_reviewed(replay, strategy, seeds)}"


def read_tweets(path: Path, layer: str) -> list[Example]:
    """Entities lose their types, and each tweet is a document of its own."""
    examples = []
    for tweet in Inputs([str(path)]).read():
        tweet.document, spans = tweet.id, tweet.labels[layer]
        examples.append(Example(tweet, [span._replace(tag=UNTYPED) for span in spans] if layer == ENTITIES else spans))
    return examples


def _reviewed(replay: Replay, strategy: str, seeds: range) -> str:
    curves = [play(replay, strategy, seed, most=replay.paper_size, enough=TARGET) for seed in seeds]
    return _share(curves, TARGET, replay.paper_size)


def _share(curves: Sequence[Curve], f: float, size: int) -> str:
    decisions = mean_decisions(curves, f)
    return "not reached" if decisions is None else f"{decisions:,.0f} ({decisions / size:.1%})"


def _scores(curves: Sequence[Curve]) -> list[str]:
    return [f"{100 * fmean(curve.at(decisions) for curve in curves):.1f}" for decisions in (100, 200, 300)]


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


PARTS: dict[str, Callable[[Path, range], Iterator[str]]] = {
    "verbs": verbs,
    **{name + "-cold" * cold: partial(tweets, name, cold) for cold in (False, True) for name in CORPORA},
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.routing", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--part", action="append", choices=PARTS, help="may be repeated; all by default")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for part in arguments.part or PARTS:
        for line in PARTS[part](arguments.data, range(arguments.seeds)):
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
