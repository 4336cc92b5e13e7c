"""The design and the estimates, on populations whose truth is known."""

from collections import Counter
from random import Random

import pytest
from scipy.stats import beta

from annotator.layers.base import HUMAN, MODEL, RULE, Finding
from annotator.sampling.design import draw_among, plan
from annotator.sampling.estimates import checks_needed, estimate_quality, rule_accuracies
from annotator.sampling.evidence import fade
from annotator.sampling.strata import UNREAD, Check, Frame, Moment, Stratum, stratum_of

VERB = (1, 2)
FOUND, NOTHING = frozenset([VERB]), frozenset()
ACCEPTED, REJECTED = Stratum(RULE, 1, True), Stratum(RULE, 8, False)


class Population:
    """Rows given as (rule, decision, size, how many are wrong). Answers become decisions."""

    def __init__(self, *rows):
        self.findings, self.truth, self.checks = {}, {}, []
        for rule, decision, size, wrong in rows:
            for index in range(size):
                self.findings[rule, index] = Finding(VERB, decision, RULE, rule=rule, matched=True)
                self.truth[rule, index] = decision != (index < wrong)

    @property
    def frame(self):
        return Frame.of(self.findings.values())

    def check(self, count, seed=0):
        for key, check in draw_among(self.findings, self.frame, self.checks, count, Random(seed)):
            self.checks.append(check._replace(found=FOUND if self.truth[key] else NOTHING))
            self.findings[key] = self.findings[key]._replace(decision=self.truth[key], origin=HUMAN)
        return self

    def estimate(self):
        return estimate_quality(self.frame, self.checks)

    def scores(self):
        marked = [self.truth[key] for key, finding in self.findings.items() if finding.decision]
        return sum(marked) / len(marked), sum(marked) / sum(self.truth.values())


def answered(frame, stratum, right, wrong):
    moment = Moment(frame.sizes[stratum] + right + wrong, frame.trusted, frame.extent)
    marked, other = (FOUND, NOTHING) if stratum.decision else (NOTHING, FOUND)
    return [Check(stratum, moment, marked, stratum.rule, found) for found in [marked] * right + [other] * wrong]


def frame_of(stratum, size=100_000, trusted=0):
    return Frame({stratum: size}, positives=size, trusted=trusted, extent=size)


def width(interval):
    return interval.high - interval.low


@pytest.mark.parametrize(
    "rows",
    [
        [(1, True, 100, 5), (3, True, 120, 100), (8, False, 300, 3)],
        [(1, True, 300, 3), (6, False, 200, 60)],
    ],
)
def test_intervals_hold_the_truth_and_estimates_centre_on_it(rows):
    held, errors = Counter(), Counter()
    for seed in range(100):
        population = Population(*rows).check(60, seed)
        for index, (interval, true) in enumerate(zip(population.estimate(), population.scores(), strict=False)):
            held[index] += interval.low - 1e-4 <= true <= interval.high + 1e-4
            errors[index] += (interval.value - true) / 100
    assert min(held[0], held[1]) >= 92
    assert max(map(abs, errors.values())) < 0.02


@pytest.mark.parametrize(("right", "wrong"), [(20, 0), (0, 20), (18, 2), (3, 17), (50, 50)])
def test_one_rule_gets_clopper_and_pearsons_interval(right, wrong):
    frame = frame_of(ACCEPTED)
    checks = answered(frame, ACCEPTED, right, wrong)
    low = beta.ppf(0.025, right, wrong + 1) if right else 0
    high = beta.ppf(0.975, right + 1, wrong) if wrong else 1
    expected = pytest.approx((right / (right + wrong), low, high), abs=0.01)
    assert rule_accuracies(frame, checks, {1: "accept"}, 0.8)[1].accuracy == expected
    assert estimate_quality(frame, checks).precision == expected


@pytest.mark.parametrize(("right", "wrong", "flagged"), [(0, 2, False), (0, 3, True), (14, 6, False), (10, 10, True)])
def test_a_rule_is_flagged_when_its_whole_interval_is_below_the_threshold(right, wrong, flagged):
    frame = frame_of(ACCEPTED)
    assert rule_accuracies(frame, answered(frame, ACCEPTED, right, wrong), {1: "accept"}, 0.8)[1].flagged == flagged


def test_checks_still_judge_a_rule_whose_verdict_was_turned():
    frame = frame_of(ACCEPTED)
    assert rule_accuracies(frame, answered(frame, ACCEPTED, 2, 18), {1: "reject"}, 0.8)[1].accuracy.value == 0.9


def test_checking_everything_leaves_no_doubt():
    population = Population((1, True, 8, 3), (8, False, 7, 2)).check(100)
    assert len(population.checks) == 15
    assert population.estimate()[:3] == ((1, 1, 1),) * 3


def test_an_unchecked_stratum_may_be_all_wrong():
    frame = Frame({ACCEPTED: 100, REJECTED: 300}, positives=100, trusted=0, extent=400)
    assert estimate_quality(frame, []) is None
    recall = estimate_quality(frame, answered(frame, ACCEPTED, 50, 0)).recall
    assert recall.low <= 0.25 and recall.high == 1


def test_skipped_checks_widen_the_interval_and_waiting_ones_do_not():
    frame = frame_of(ACCEPTED)
    checks = answered(frame, ACCEPTED, 20, 0)
    waiting = [checks[0]._replace(found=None)] * 10
    skipped = [check._replace(stalled=True) for check in waiting]
    assert estimate_quality(frame, checks + waiting) == estimate_quality(frame, checks)
    assert estimate_quality(frame, checks + skipped).precision.low < 20 / 30


def test_checks_count_for_little_once_the_corpus_has_grown():
    checks = answered(small := frame_of(ACCEPTED, 10_000), ACCEPTED, 180, 20)
    assert width(estimate_quality(small, checks).precision) < 0.1
    assert width(estimate_quality(frame_of(ACCEPTED), checks).precision) > 0.4


def test_checks_of_an_earlier_model_count_for_less():
    band = Stratum(MODEL, None, True, 2)
    checks = answered(early := frame_of(band), band, 160, 40)
    then, now = (width(estimate_quality(frame, checks).precision) for frame in (early, frame_of(band, trusted=500)))
    assert now > 2 * then


def test_drift_caps_what_any_number_of_checks_is_worth():
    assert fade([0, 0, 0]) == [1, 1, 1]
    assert sum(fade([0.1] * 40)) == pytest.approx(1 / (1 / 40 + 0.1))


def test_whole_sentences_bring_in_what_the_lexicon_misses():
    frame = Frame({ACCEPTED: 1000, UNREAD: 10_000}, positives=1000, trusted=0, extent=1000)
    checks = answered(frame, ACCEPTED, 100, 0)
    assert estimate_quality(frame, checks).recall.value == 1
    read = Check(UNREAD, Moment(10_200, 0, 1000), FOUND)
    checks += [read._replace(found=FOUND)] * 190 + [read._replace(found=FOUND | {(4, 5)})] * 10
    estimate = estimate_quality(frame, checks)
    assert (estimate.precision.value, estimate.sentences_read) == (1, 200)
    assert estimate.recall.value == pytest.approx(1000 / 1500, abs=0.001)


def test_the_checks_said_to_be_needed_give_about_that_width():
    population = Population((1, True, 2000, 300), (3, True, 1000, 500), (8, False, 1000, 20)).check(100)
    assert checks_needed(population.frame, population.checks, 0.3) == 0
    population.check(checks_needed(population.frame, population.checks, 0.025), seed=1)
    assert width(population.estimate().f) / 2 == pytest.approx(0.025, abs=0.005)


def test_every_stratum_is_drawn_from_and_inclusion_probabilities_add_up():
    sizes = {ACCEPTED: 500, Stratum(RULE, 2, False): 2, REJECTED: 100_000}
    slots = plan(Frame(sizes | {UNREAD: 50}, 500, 0, sum(sizes.values())), [], 100, Random(0))
    assert {slot.stratum for slot in slots[:10]} == sizes.keys()
    for stratum, size in sizes.items():
        chances = sorted(slot.probability for slot in slots if slot.stratum == stratum)
        assert chances == [taken / size for taken in range(1, len(chances) + 1)] and chances[-1] <= 1


def test_a_place_in_the_batch_says_nothing_of_the_verdict():
    frame = Frame({ACCEPTED: 1000, REJECTED: 1000}, 1000, 0, 2000)
    batches = [plan(frame, [], 10, Random(seed)) for seed in range(600)]
    rejected = [sum(slot.stratum == REJECTED for slot in place) / 600 for place in zip(*batches, strict=True)]
    assert min(rejected) > 0.1 and max(rejected) - min(rejected) < 0.08


@pytest.mark.parametrize(
    ("finding", "stratum"),
    [
        (Finding(VERB, False, RULE, rule=8, matched=True), REJECTED),
        (Finding(VERB, True, MODEL, probability=0.6, matched=True), Stratum(MODEL, None, True, 1)),
        (Finding(VERB, False, MODEL, probability=0.01, matched=True), Stratum(MODEL, None, False, 4)),
        (Finding((), False, MODEL, probability=0.2), Stratum(MODEL, None, None, 0)),
        (Finding(VERB, True, MODEL, probability=0.9), None),  # part of a tweet, which is drawn whole
        (Finding(VERB, True, HUMAN, probability=0.9, rule=1, matched=True), None),
        (Finding(VERB, rule=7, matched=True), None),
    ],
)
def test_strata(finding, stratum):
    assert stratum_of(finding) == stratum
