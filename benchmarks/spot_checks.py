"""How often the spot checks' intervals hold the truth on STREUSLE (Schneider et al.), with a perfect annotator."""

import argparse
from collections.abc import Iterator, Sequence
from copy import copy
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

from annotator.layers.base import HUMAN, REST, Answer, Finding, Matched
from annotator.layers.catalogue import LAYERS
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.layers.phrasal_verbs.rules import ASK, REJECT, rule_table
from annotator.layers.settings import Settings
from annotator.sampling.design import draw_among, plan
from annotator.sampling.estimates import Estimate, estimate_quality, rule_accuracies
from annotator.sampling.strata import UNREAD, Check, Frame
from annotator.text.sentence import PHRASAL_VERBS, Span, Tokens
from benchmarks.detectors.phrasal_verbs import streusle, wiktionary
from ml.detectors.base import Example
from ml.detectors.scoring import Counts

BATCH = 20
"""Checks in one draw."""
STAGES = ((60, 0), (200, 0), (200, 400))
"""Checks answered, and whole sentences read."""
CORPORA = (
    ("The paper's table, queue open", Settings(), False),
    ("The paper's table, queue answered", Settings(), True),
    ("Row 3 rejected, queue answered", Settings(verdicts={"3": REJECT}), True),
)
HEADER = (
    "| Corpus | Checks | Holds P | Holds R | Holds F | True P, R | P's margin (widest) | P's worst error | R's margin |"
    "\n|---|---|---|---|---|---|---|---|---|"
)


class Outcome(NamedTuple):
    estimate: Estimate
    truth: Counts


class Study:
    """A corpus under a rule table. Each answer becomes a decision, through the layer's own `decide`."""

    def __init__(self, examples: Sequence[Example], lexicon: Lexicon, settings: Settings, *, answered: bool) -> None:
        self.examples, self.settings = examples, settings
        self.gold = [frozenset(span.tokens for span in example.spans) for example in examples]
        self.matched = [
            {match.tokens: Matched(match.phrase, match.rule) for match in find_matches(example.sentence, lexicon)}
            for example in examples
        ]
        self.answers: dict[int, tuple[Answer, ...]] = {}
        self.findings: dict[tuple[int, Tokens], Finding] = {}
        self.checks: list[Check] = []
        self.queue_is_answered, self.random = answered, Random(0)
        for at in range(len(examples)):
            self._settle(at)

    def fresh(self, seed: int) -> "Study":
        other = copy(self)
        other.random = Random(seed)
        other.answers, other.findings, other.checks = dict(self.answers), dict(self.findings), []
        return other

    def _settle(self, at: int) -> None:
        sentence, answers = self.examples[at].sentence, self.answers.get(at, ())
        findings, questions = LAYERS[PHRASAL_VERBS].decide(sentence, self.matched[at], answers, self.settings)
        self.findings.update({(at, finding.tokens): finding for finding in findings})
        if questions and self.queue_is_answered:
            self._answer(at, questions[0].options)

    def _answer(self, at: int, options: Sequence[Tokens] = ()) -> frozenset[Tokens]:
        """With no options, for the whole sentence."""
        found = self.gold[at].intersection(options) if options else self.gold[at]
        answer = Answer([Span(tokens, "PV") for tokens in found], HUMAN, not options, options)
        self.answers[at] = (*self.answers.get(at, ()), answer)
        self._settle(at)
        return found

    def frame(self) -> Frame:
        frame, read = Frame.of(self.findings.values()), sum(check.stratum == UNREAD for check in self.checks)
        return frame._replace(sizes={**frame.sizes, UNREAD: len(self.examples) - read})

    def check_up_to(self, count: int) -> None:
        for _ in range(len(self.checks), count, BATCH):
            for (at, tokens), check in draw_among(self.findings, self.frame(), self.checks, BATCH, self.random):
                self.checks.append(check._replace(found=self._answer(at, [tokens])))

    def read(self, count: int) -> None:
        slots = plan(self.frame(), self.checks, count, self.random, unread=True)
        for slot, at in zip(slots, self.random.sample(range(len(self.examples)), count), strict=True):
            self.checks.append(Check(UNREAD, slot.moment, frozenset(self.matched[at]), found=self._answer(at)))

    def outcome(self) -> Outcome:
        """The truth leaves out what is undecided and, until a sentence is read, what the lexicon misses."""
        estimate = estimate_quality(self.frame(), self.checks)
        assert estimate
        decided = [(f.decision, tokens in self.gold[at]) for (at, tokens), f in self.findings.items() if tokens != REST]
        real = sum(true for decision, true in decided if decision is not None)
        if estimate.sentences_read:
            real += sum((at, tokens) not in self.findings for at, gold in enumerate(self.gold) for tokens in gold)
        marked = [true for decision, true in decided if decision]
        return Outcome(estimate, Counts(sum(marked), len(marked), real))


def row(name: str, outcomes: Sequence[Outcome]) -> str:
    def held(score: str) -> str:
        pairs = [(getattr(estimate, score), round(getattr(truth, score), 4)) for estimate, truth in outcomes]
        return f"{mean(interval.low <= true <= interval.high for interval, true in pairs):.1%}"

    def margins(score: str) -> list[float]:
        """Half of each interval's width, in points."""
        intervals = [getattr(estimate, score) for estimate, _ in outcomes]
        return [50 * (high - low) for _, low, high in intervals]

    cells = [
        name,
        f"{mean(estimate.checks for estimate, _ in outcomes):.0f}",
        *map(held, ("precision", "recall", "f")),
        ", ".join(f"{100 * mean(getattr(t, score) for _, t in outcomes):.1f}" for score in ("precision", "recall")),
        f"±{mean(margins('precision')):.1f} (±{max(margins('precision')):.1f})",
        f"{100 * max(abs(estimate.precision.value - truth.precision) for estimate, truth in outcomes):.1f}",
        f"±{mean(margins('recall')):.1f}",
    ]
    return f"| {' | '.join(cells)} |"


def _flags(studies: Sequence[Study], settings: Settings) -> str:
    table = rule_table(settings)
    judged = [rule_accuracies(study.frame(), study.checks, table, settings.rule_threshold) for study in studies]
    shares = {n: mean(n in found and found[n].flagged for found in judged) for n in table if table[n] != ASK}
    return ", ".join(f"row {number} in {share:.1%}" for number, share in shares.items())


def report(examples: Sequence[Example], lexicon: Lexicon, seeds: int) -> Iterator[str]:
    flags = []
    yield HEADER
    for name, settings, answered in CORPORA:
        start = Study(examples, lexicon, settings, answered=answered)
        studies = [start.fresh(seed) for seed in range(seeds)]
        for checks, sentences in STAGES:
            for study in studies:
                study.check_up_to(checks)
                study.read(sentences)
            yield row(name + f", {sentences} sentences read" * bool(sentences), [each.outcome() for each in studies])
            if (checks, sentences) == STAGES[0]:
                flags.append(f"\n{name}: {checks} checks flag {_flags(studies, settings)} of runs.")
    yield from flags


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.spot_checks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--seeds", type=int, default=200)
    arguments = parser.parse_args()
    for line in report(streusle(arguments.data), wiktionary(arguments.data), arguments.seeds):
        print(line, flush=True)


if __name__ == "__main__":
    main()
