"""Whether the intervals hold the truth on STREUSLE (Schneider et al.) at the point where Goldsift says to stop.

A perfect annotator follows the advice: answers while it says to go on, and spot-checks when it says to check.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from annotator.layers.base import HUMAN, MODEL, Finding
from annotator.layers.settings import Settings
from annotator.sampling.design import draw_among
from annotator.sampling.estimates import estimate_quality
from annotator.sampling.strata import Check, Frame
from benchmarks.detectors.phrasal_verbs import streusle, wiktionary
from benchmarks.spot_checks import HEADER, Outcome, row
from ml.routing.replays import ADAPTIVE, VerbReplay
from ml.routing.stopping import CHECK, REACHED, advise, checks_to_go, look_at

BATCH = 20
"""Answers or checks between two updates."""


class Stop(NamedTuple):
    decisions: int
    outcome: Outcome


def follow_advice(replay: VerbReplay, target: float, seed: int) -> Stop:
    random, checks, last, decisions = Random(seed), list[Check](), None, 0
    replay.start(ADAPTIVE, seed)
    while True:
        counts, questions = replay.update(random.randint(BATCH // 2, 3 * BATCH // 2))
        expected, findings = replay.opinion.expected().f, _findings(replay)
        frame = Frame.of(findings.values())
        if not checks_to_go(len(checks), last):
            last = look_at(frame, checks, decisions=decisions, answered=len(checks), expected=expected)
        to_go = checks_to_go(len(checks), last)
        advice = advise(target=target, budget=None, decisions=decisions, expected=expected, last=last, to_go=to_go)
        if advice == REACHED and (estimate := estimate_quality(frame, checks)):
            # No whole sentence is read, so recall covers lexicon matches only.
            return Stop(decisions, Outcome(estimate, replace(counts, gold=int(replay.gold.sum()))))
        if advice == CHECK or not questions:
            for index, check in draw_among(findings, frame, checks, BATCH, random):
                replay.answers[index] = is_true = replay.gold[index]
                checks.append(check._replace(found=frozenset([findings[index].tokens] * int(is_true))))
        else:
            replay.answer(questions)
            decisions += len(questions)


def _findings(replay: VerbReplay) -> dict[int, Finding]:
    opinion = replay.opinion
    origins = np.where(opinion.unknown, MODEL, HUMAN).tolist()
    rows = zip(replay.places, opinion.probabilities.tolist(), origins, opinion.rules.tolist(), strict=True)
    return {
        index: Finding(tokens, probability >= 0.5, origin, probability=probability, rule=rule, matched=True)
        for index, ((_, tokens), probability, origin, rule) in enumerate(rows)
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stopping", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--target", type=float, default=0.9, help="F over lexicon matches")
    given = parser.parse_args()
    replay = VerbReplay(streusle(given.data), wiktionary(given.data), Settings())
    stops = [follow_advice(replay, given.target, seed) for seed in range(given.seeds)]
    reached = [stop.outcome.truth.f for stop in stops]
    print(HEADER, row(f"Told to stop at F {given.target}", [stop.outcome for stop in stops]), sep="\n")
    print(
        f"\nAfter {fmean(stop.decisions for stop in stops):.0f} decisions, true F is {100 * fmean(reached):.1f} "
        f"(lowest {100 * min(reached):.1f}), and meets the target in {fmean(f >= given.target for f in reached):.1%}."
    )


if __name__ == "__main__":
    main()
