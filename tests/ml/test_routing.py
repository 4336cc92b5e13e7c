"""Adaptive routing on a corpus, through the services and the API."""

from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

from annotator import signals
from annotator.models import Item, Job, Label
from annotator.reports.progress import summary
from annotator.sampling.strata import UNREAD, Check, Frame, Moment, Stratum
from ml.models import Route
from ml.routing import stopping, tweet_update, verb_update
from tests.checks.test_sampling import FOUND, NOTHING, answered, frame_of
from tests.ml.texts import is_idiom, treebank, unlabelled
from tests.support.project import Project
from tests.support.routing import answer_batch, corpus_f, gold_spans

VERBS = "phrasal_verbs"
SIZE = 120
GOLD = [{(1, 3): {}} if number % 4 < 2 else {} for number in range(SIZE)]
TWEETS = settings.FIXTURES / "demo/tweets.jsonl"


@pytest.fixture
def routed(verbs):
    verbs.configure(routing="adaptive")
    verbs.load("treebank", unlabelled(0, SIZE), "open.cupt")
    return verbs


def standing(ask, layer=VERBS):
    return ask.admin.get(f"/api/corpora/test/routing/?layer={layer}").json()


def work(ask, count, **queue):
    items = ask.admin.lease(count=count, **queue)
    for item in items:
        ask.admin.answer(item, item["options"] * is_idiom(item))
    ask("train", layer=VERBS)
    return items


def queue_of(project):
    waiting = project.corpus.items.filter(purpose=Item.QUEUE, state=Item.OPEN).order_by("rank", "id")
    return list(waiting.values_list("layer", "sentence__position", "options", "suggestion"))


def test_a_few_varied_answers_decide_the_whole_corpus(routed, ask):
    assert corpus_f(routed.records(), VERBS, GOLD) == 0
    asked = work(ask, 12)
    assert len({item["sentence"]["position"] % 4 for item in asked}) >= 3  # "sit on" is literal beyond doubt
    records = routed.records()
    assert corpus_f(records, VERBS, GOLD) == 1
    assert not any(record["undecided"] for record in records)
    guessed = [span for record in records for span in record["spans"] if span["origin"] == "model"]
    assert len(guessed) == SIZE / 2 - sum(map(is_idiom, asked))
    assert all(0.5 <= span["probability"] < 1 for span in guessed)


@pytest.mark.parametrize(("verdict", "before", "after"), [("accept", 2 / 3, 1), ("reject", 0, 2 / 3)])
def test_answers_overturn_a_rule_that_asks_nothing(routed, ask, verdict, before, after):
    routed.configure(rule5=verdict)
    assert corpus_f(routed.records(), VERBS, GOLD) == pytest.approx(before)
    for _ in range(5):
        assert work(ask, 8)
    assert corpus_f(routed.records(), VERBS, GOLD) >= after


def test_an_undone_answer_is_unlearned(routed, ask):
    before, item = queue_of(routed), ask.admin.lease(count=1)[0]
    key = ask.admin.answer(item, item["options"])
    ask("train", layer=VERBS)
    assert any(span["origin"] == "model" for record in routed.records() for span in record["spans"])
    assert ask.admin.send(item, undo=key).status_code == 201
    ask("train", layer=VERBS)
    assert not any(record["spans"] for record in routed.records())
    assert len(queue_of(routed)) == len(before)


def test_an_export_can_leave_out_the_models_decisions(routed, ask):
    asked = {item["sentence"]["position"] for item in work(ask, 12)}
    for position, record in enumerate(routed.records(with_model=False)):
        assert record["undecided"] == [VERBS] * (position not in asked)
        assert [span["origin"] for span in record["spans"]] == ["human"] * (position in asked and bool(GOLD[position]))


def test_switching_back_restores_the_papers_queue_and_keeps_every_label(demo, ask):
    queue, records = queue_of(demo), demo.records()
    demo.configure(routing="adaptive")
    assert queue_of(demo) != queue and demo.records() != records
    demo.configure(routing="rules")
    assert (queue_of(demo), demo.records()) == (queue, records)

    demo.configure(routing="adaptive")
    added = demo.corpus.items.filter(reason="model", state=Item.OPEN)
    early, late = ({"id": item.id, "options": [{"tokens": item.options[0], "tag": "PV"}]} for item in added[:2])
    ask.admin.answer(early, early["options"])
    demo.configure(routing="rules")
    ask.admin.answer(late, late["options"])
    origins = [span["origin"] for record in demo.records() for span in record["spans"]]
    assert origins.count("human") == Label.objects.count() == 2 and "model" not in origins
    assert not added.all()


def test_a_question_that_someone_holds_is_not_withdrawn(routed, ask):
    routed.configure(rule5="accept")
    held = routed.member("ann").lease(count=5)
    work(ask, 40)
    assert Item.objects.filter(id__in=[item["id"] for item in held], state=Item.OPEN).count() == 5


@pytest.mark.parametrize("layer", ["nonstandard", "entities"])
def test_tweets_are_routed_whole_and_the_riskiest_go_first(project, ask, tmp_path, layer):
    (known := Project(tmp_path, "known")).load("tweets", TWEETS)
    gold = gold_spans(known.records(), layer)
    project.configure(routing="adaptive", entity_types=known.corpus.settings.entity_types)
    project.load("tweets", TWEETS, ignore_labels=True)
    assert not any(record["undecided"] for record in project.records())
    asked = {item["sentence"]["position"] for item in answer_batch(ask.admin, layer, 30, gold)}
    before = project.records()
    ask("train", layer=layer)
    after = project.records()
    assert [after[at] for at in asked] == [before[at] for at in asked] and after != before
    waiting = project.corpus.items.filter(layer=layer, state=Item.OPEN).order_by("rank", "id")
    confidences = list(waiting.values_list("confidence", flat=True))
    assert max(confidences[:10]) < min(confidences[-10:])


def test_a_corpus_in_parts_gets_the_same_decisions(project, tmp_path, monkeypatch):
    def decided(corpus):
        corpus.load("treebank", treebank(0, 20), "labelled.cupt")
        corpus.load("tweets", TWEETS)
        corpus.load("treebank", unlabelled(20, SIZE), "open.cupt")
        corpus.configure(routing="adaptive", rule5="accept")
        corpus.check_tallies()
        estimates = [layer["routing"]["model_estimate"] for layer in summary(corpus.corpus)["layers"].values()]
        return corpus.records(), pytest.approx(estimates)

    whole = decided(project)
    monkeypatch.setattr(verb_update, "PART", 70)
    monkeypatch.setattr(tweet_update, "PART", 70)
    records, estimates = decided(Project(tmp_path, "parts"))
    assert records == whole[0] and estimates.expected == whole[1]
    assert any(span["origin"] == "model" and span["layer"] == VERBS for span in records[-4]["spans"])


def test_an_update_starts_after_a_batch_or_a_pause(routed, ask):
    def is_started(answers, seconds):
        for item in ask.admin.lease(count=answers) if answers else ():
            ask.admin.answer(item)
        Route.objects.update(updated=timezone.now() - timedelta(seconds=seconds), seconds=1)
        signals.tick.send(None)
        signals.tick.send(None)
        started = Job.objects.filter(state=Job.QUEUED, lane=f"route {VERBS}").count()
        routed.work()
        return started

    assert [is_started(*step) for step in [(0, 60), (9, 5), (1, 1), (0, 5), (1, 5), (0, 60)]] == [0, 0, 0, 1, 0, 1]


def test_a_spent_budget_says_to_stop(routed, ask):
    routed.configure(budget=8)
    work(ask, 7)
    assert "7 of 8 decisions" in standing(ask)["message"]
    work(ask, 1)
    found = standing(ask)
    assert found["can_stop"] and found["message"] == "You can stop: the budget of 8 decisions is spent."
    assert [point["decisions"] for point in found["history"]] == [0, 7, 8]
    assert found["message"] in ask.admin.get("/c/test/").text


def test_only_a_full_round_of_spot_checks_confirms_a_target(routed, ask, monkeypatch):
    monkeypatch.setattr(stopping, "ROUND", 20)
    routed.configure(target=0.8)
    assert standing(ask)["advice"] == "go on"
    work(ask, 20)
    work(ask, 19, queue="spot_checks")
    assert (standing(ask)["advice"], standing(ask)["checks_to_go"]) == ("spot-check", 1)
    work(ask, 1, queue="spot_checks")
    found = standing(ask)
    assert found["message"].startswith("You can stop, as far as the lexicon goes") and found["decisions"] == 20

    routed.configure(routing="rules")
    assert (standing(ask)["can_stop"], standing(ask)["checked"]) == (False, None)
    routed.configure(routing="adaptive")
    assert standing(ask)["message"] == found["message"]

    routed.load("treebank", unlabelled(SIZE, 200), "more.cupt")
    assert not standing(ask)["can_stop"]


def test_checks_that_find_more_errors_than_expected_call_for_more_decisions():
    last = stopping.Look(decisions=50, checks=100, expected=0.95, value=0.85, low=0.7, high=0.9, likely=0.8)
    advice = [
        stopping.advise(target=0.9, budget=None, decisions=60, expected=f, last=last, to_go=100) for f in (0.96, 0.98)
    ]
    assert advice == ["go on", "spot-check"]


@pytest.mark.parametrize(("checks", "advice"), [(100, "go on"), (2000, "target reached")])
def test_an_estimate_just_above_the_target_needs_many_checks_behind_it(checks, advice):
    accepted = Stratum("rule", 1, True)
    frame = frame_of(accepted)
    found = answered(frame, accepted, right=checks * 84 // 100, wrong=checks * 16 // 100)
    last = stopping.look_at(frame, found, decisions=0, answered=checks, expected=0.95)
    assert last.value == pytest.approx(2 * 0.84 / 1.84, abs=1e-3)
    assert stopping.advise(target=0.9, budget=None, decisions=0, expected=0.95, last=last, to_go=100) == advice


@pytest.mark.parametrize(
    ("expected", "to_go", "advice"), [(0.88, 100, "go on"), (0.88, 90, "spot-check"), (0.7, 10, "go on")]
)
def test_a_round_of_checks_is_not_broken_off_for_a_small_dip(expected, to_go, advice):
    assert stopping.advise(target=0.9, budget=None, decisions=50, expected=expected, last=None, to_go=to_go) == advice


@pytest.mark.parametrize(("target", "advice"), [(0.85, "target reached"), (0.99, "lexicon limits")])
def test_a_target_that_the_lexicons_misses_rule_out_is_named(target, advice):
    accepted = Stratum("rule", 1, True)
    frame = Frame({accepted: 400, UNREAD: 4000}, positives=400, trusted=0, extent=400)
    read = [Check(UNREAD, Moment(4400, 0, 400), NOTHING, found=found) for found in [FOUND] * 7 + [NOTHING] * 393]
    last = stopping.look_at(frame, answered(frame, accepted, 200, 0) + read, decisions=0, answered=600, expected=0.995)
    assert not last.lexicon_only and last.likely < last.ceiling < 2 * 400 / (2 * 400 + 70)
    assert stopping.advise(target=target, budget=None, decisions=0, expected=0.995, last=last, to_go=100) == advice


def test_the_switch_takes_an_admin_and_good_values(labelled, ask):
    address, reviewer = "/c/test/routing/", labelled.member("rex", "reviewer")
    assert reviewer.submit(address, adaptive="on").status_code == 403
    assert labelled.member("ann").get("/api/corpora/test/routing/?layer=entities").status_code == 403
    assert reviewer.get("/api/corpora/test/routing/?layer=verbs").status_code == 400
    for bad in ({"target": "101"}, {"target": "nan"}, {"budget": "0"}, {"budget": "1.5"}):
        ask.admin.submit(address, adaptive="on", **bad)
        assert labelled.corpus.settings.routing == "rules"
    ask.admin.submit(address, adaptive="on", target="92.5", budget="")
    chosen = labelled.corpus.settings
    assert (chosen.routing, chosen.target, chosen.budget) == ("adaptive", 0.925, None)


@pytest.mark.parametrize("layer", [VERBS, "nonstandard", "entities"])
def test_an_empty_corpus_updates_without_fault(project, ask, layer):
    project.configure(routing="adaptive", target=0.9)
    assert ask("train", layer=layer).state == Job.DONE
    assert not standing(ask, layer)["can_stop"]
