"""Corpus F against decisions, for each way of ordering the queue."""

from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ml.routing.replays import Replay

BATCH = (10, 25)
"""The least and most answers between two updates, until the replay's growth asks for more."""


class Curve(NamedTuple):
    """F after each update. Between updates it is read off the straight line."""

    decisions: Sequence[int]
    f: Sequence[float]

    def at(self, decisions: float) -> float:
        return float(np.interp(decisions, self.decisions, self.f))

    def reaches(self, f: float) -> float | None:
        """The decisions that it first takes, if it gets there."""
        end = next((at for at, value in enumerate(self.f) if value >= f), None)
        if not end:
            return end
        return float(np.interp(f, self.f[end - 1 : end + 1], self.decisions[end - 1 : end + 1]))


def play(
    replay: Replay, strategy: str, seed: int, *, most: int, error_rate: float = 0, batch: int = 0, enough: float = 2
) -> Curve:
    """Answer batch after batch, until `most` decisions are made, F is `enough` or the questions run out.

    Without a fixed `batch`, the seed also chooses how many answers come between two updates.
    """
    random, done, decisions, scores = Random(seed), 0, [], []
    replay.start(strategy, seed, error_rate)
    while True:
        wanted = batch or max(random.randint(*BATCH), round(replay.growth * done * random.uniform(0.8, 1.2)))
        counts, questions = replay.update(min(wanted, most - done))
        decisions.append(done)
        scores.append(counts.f)
        if not questions or counts.f >= enough:
            return Curve(decisions, scores)
        replay.answer(questions)
        done += len(questions)


def mean_decisions(curves: Sequence[Curve], f: float) -> float | None:
    """That it takes to reach this F. None unless every run does."""
    reached = [decisions for curve in curves if (decisions := curve.reaches(f)) is not None]
    return fmean(reached) if len(reached) == len(curves) else None


def mean_curve(curves: Sequence[Curve]) -> Curve:
    decisions = sorted({done for curve in curves for done in curve.decisions})
    return Curve(decisions, [fmean(curve.at(done) for curve in curves) for done in decisions])
