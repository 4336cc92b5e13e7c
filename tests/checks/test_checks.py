"""Spot checks of what the rule table decided, through REST, the pages and `status`."""

import json
from collections import Counter
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.layers.base import Finding
from annotator.models import Draw, Item
from annotator.reports.estimates import Sample
from annotator.sampling.strata import UNREAD, Frame, Stratum
from annotator.services import spot_checks
from tests.checks.corpus import do_checks, sentences, truth
from tests.support.project import Project
from tests.support.samples import BRING_UP, COME_BACK, GO_OVER, OVER_THERE, load_verbs, treebank

VERBS = "phrasal_verbs"
UNLISTED = "We/PRP/2/nsubj muddle/VBP/0/root through/RP/2/prt"
OVER_THE_HILL = "We/PRP/2/nsubj go/VBP/0/root miles/NNS/2/dobj over/IN/3/prep hills/NNS/4/pobj"  # row 6


@pytest.fixture
def ann(project):
    load_verbs(project, *sentences(30), COME_BACK)
    return project.member("ann")


def status(*words):
    call_command("status", "test", *words, stdout=(printed := StringIO()))
    return printed.getvalue()


def estimate():
    return json.loads(status("--json"))["layers"][VERBS]["estimate"]


def checks(member, count=10, **more):
    return member.lease(count=count, queue="spot_checks", **more)


def test_checks_need_no_set_up_and_their_answers_become_decisions(project, ann):
    assert estimate()["state"] == "not checked yet" and "not checked yet" in status()
    items = do_checks(ann, 45)
    assert len({item["sentence"]["position"] for item in items}) == 45
    records = project.records()
    for item in items:
        spans = records[item["sentence"]["position"]]["spans"]
        assert [(s["tokens"], s["origin"]) for s in spans] == [(o["tokens"], "human") for o in truth(item)]
    still_wrong = 30 - sum(" ".join(item["sentence"]["tokens"]) == "We go over it" for item in items)
    found = estimate()
    assert found["precision"]["value"] == pytest.approx(30 / (30 + still_wrong), abs=0.001)
    assert (found["checks_answered"], found["automatic_decisions"], found["undecided_left_out"]) == (45, 45, 1)
    assert {row["rule"]: row["accuracy"] for row in found["rules"] if row["checks"]} == {1: 1, 3: 0, 8: 1}
    assert "Recall covers lexicon matches only" in status() and "Rule 3 accepts too much" in status()


def test_each_automatic_decision_is_drawn_once_and_then_the_queue_is_empty(project, ann):
    bob, drawn = project.member("bob"), []
    while batch := do_checks(ann, 25) + checks(bob, 5, have=[item["id"] for item in drawn]):
        drawn += batch
    assert sorted(item["sentence"]["position"] for item in drawn) == list(range(90))


def test_the_main_queue_never_feeds_the_estimate(project, ann):
    [item] = ann.lease()
    ann.answer(item)
    assert estimate()["state"] == "not checked yet"
    left = ann.post("/api/corpora/test/queue/", {"layer": VERBS}).json()
    assert (left["items"], left["open"]) == ([], {"queue": 0, "spot_checks": 90})


def test_a_draw_keeps_its_probability_and_the_verdict_at_the_time(project, ann):
    do_checks(ann, 30)
    project.configure(rule3="reject", rule8="accept")
    for rule, accepted in ((1, True), (3, True), (8, False)):
        draws = Draw.objects.filter(rule=rule).select_related("item").order_by("inclusion_probability")
        assert [draw.inclusion_probability for draw in draws] == [n / 30 for n in range(1, len(draws) + 1)]
        assert draws and all(draw.marked == draw.item.options * accepted for draw in draws)
    assert {row["rule"]: row["accuracy"] for row in estimate()["rules"] if row["checks"]} == {1: 1, 3: 1, 8: 0}


@pytest.mark.parametrize("scheme", ["broad", "parseme"])
def test_a_check_looks_the_same_whatever_the_rule_said(project, scheme):
    project.configure(scheme=scheme)
    particle = OVER_THE_HILL.replace("over/IN/3/prep", "over/RP/2/prt")
    load_verbs(project, particle, OVER_THE_HILL, particle.replace("RP/2", "RP/3"))
    items = checks(ann := project.member("ann"))
    assert sorted(Draw.objects.values_list("rule", flat=True)) == [1, 2, 6]
    for item in items:
        assert ann.get(f"/api/items/{item['id']}/examples/").json() == []
        ann.answer(item, item["options"])
    items += [answer["item"] for answer in ann.get(f"/api/corpora/test/my-answers/?layer={VERBS}").json()]
    for item in items:
        del item["id"]
        item["sentence"].update(dict.fromkeys(["id", "position", "before", "after"]))
    assert items == [items[0]] * 6
    assert (items[0]["why"], items[0]["suggestion"], items[0]["sentence"]["syntax"]) == (None, None, None)


def test_decided_uses_are_withheld_from_a_check(project):
    load_verbs(project, *(BRING_UP.replace("computers", noun) for noun in ("maps", "kids", "vans")))
    do_checks(ann := project.member("ann"), 2)
    assert ann.get(f"/api/items/{checks(ann)[0]['id']}/examples/").json() == []


def test_two_votes_skips_and_undoing(project, ann):
    project.configure(votes=2)
    first, second, third = checks(ann, 3)
    bob = project.member("bob")
    assert checks(bob, 3) == [first, second, third]
    key = ann.answer(first, truth(first))
    assert estimate()["state"] == "not checked yet"
    bob.answer(first, truth(first))
    ann.answer(second)
    bob.answer(second, second["options"])
    ann.post("/api/corpora/test/queue/give-back/", {"items": [third["id"]], "skip": True})
    assert (estimate()["checks_answered"], estimate()["checks_skipped_or_disputed"]) == (1, 2)
    assert ann.send(first, undo=key).status_code == 201
    assert (estimate()["state"], estimate()["automatic_decisions"]) == ("not checked yet", 90)


def test_whole_sentences_show_what_the_lexicon_misses(project):
    load_verbs(project, *[BRING_UP, UNLISTED] * 40)
    project.load("tweets", "a tweet is never drawn for this\n", "tweets.txt")
    do_checks(admin := project.member("boss", "admin"), 10)
    assert (estimate()["recall"]["value"], estimate()["recall_covers"]) == (1, "lexicon matches only")
    assert admin.post("/api/corpora/test/spot-checks/sentences/", {"count": 30}).json() == {"drawn": 30}
    items = do_checks(admin, 30, lambda item: item["options"] or [{"tokens": [1, 2], "tag": "PV"}])
    assert all(item["whole"] and item["suggestion"] is None for item in items)
    added, found = sum(not item["options"] for item in items), estimate()
    assert (found["sentences_read"], found["recall_covers"]) == (30, "the whole text")
    assert found["recall"]["value"] == pytest.approx((40 + added) / (40 + added + 50 * added / 30), abs=0.001)
    assert admin.post("/api/corpora/test/spot-checks/sentences/", {"count": 1000}).json() == {"drawn": 50}


def test_one_click_sends_a_flagged_rule_to_people(project, ann):
    do_checks(ann, 45)
    admin, reviewer = project.member("boss", "admin"), project.member("rev", "reviewer")
    [flagged] = [row for row in estimate()["rules"] if row["flagged"]]
    for page in ("/c/test/", "/c/test/accuracy/"):
        assert f"Send rule 3’s {flagged['automatic_decisions']} instances" in admin.get(page).text
        assert "An admin can send" in reviewer.get(page).text
    assert reviewer.submit("/c/test/accuracy/rules/3/ask/").status_code == 403
    admin.submit("/c/test/accuracy/rules/3/ask/")
    project.work()
    assert Counter(item["options"][0]["rule"] for item in ann.lease(count=99)) == {3: 30 - flagged["checks"], 7: 1}
    assert "accepts too much" not in admin.get("/c/test/").text


def test_the_threshold_is_the_corpus_own(project, ann):
    do_checks(ann, 45)
    project.configure(rule_threshold=0.01)
    assert not any(row["flagged"] for row in estimate()["rules"])


def test_roles_and_bad_input(project, ann):
    admin, draw = project.member("boss", "admin"), "/api/corpora/test/spot-checks/sentences/"
    address = f"/api/corpora/test/estimate/?layer={VERBS}"
    do_checks(ann, 5)
    assert admin.get(address).json() == estimate()
    refused = ann.get(address), ann.get("/c/test/accuracy/"), ann.post(draw, {"count": 1})
    assert {response.status_code for response in refused} == {403}
    for margin in ("0", "nan", "inf", "wide"):
        assert admin.get(f"{address}&margin={margin}").status_code == 400
    for count in (0, 1001, "some"):
        assert admin.post(draw, {"count": count}).status_code == 400
        admin.submit("/c/test/accuracy/sentences/", count=count)
    admin.submit("/c/test/accuracy/rules/99/ask/")
    assert "Unknown setting" in admin.get("/c/test/accuracy/?points=x").text
    assert Item.objects.filter(purpose=Item.SPOT_CHECKS).count() == 5
    assert admin.lease("entities", queue="spot_checks") == []


def test_the_tallies_give_the_same_frame_as_counting(project, ann):
    do_checks(ann, 20)
    counted = Frame.of(Finding(*row) for row in project.corpus.instances.values_list(*Finding._fields))
    assert Sample(project.corpus, VERBS).frame == counted._replace(sizes={**counted.sizes, UNREAD: 91})


@pytest.mark.parametrize("rows_a_probe", [1, 1000], ids=["by random ids", "by a scan"])
def test_a_stratum_is_drawn_from_evenly_and_within_its_corpus(project, monkeypatch, tmp_path, rows_a_probe):
    monkeypatch.setattr(spot_checks, "PROBES", 12)
    monkeypatch.setattr(spot_checks, "ROWS_A_PROBE", rows_a_probe)
    load_verbs(Project(tmp_path, "other"), *[GO_OVER] * 5)
    load_verbs(project, *[GO_OVER] * 3, *[OVER_THERE] * 20, GO_OVER)
    sample, random, stratum = Sample(project.corpus, VERBS), Random(0), Stratum("rule", 3, True)
    firsts = Counter(next(spot_checks._members(sample, stratum, random)) for _ in range(240))
    assert len(firsts) == 4 and min(firsts.values()) > 40
    assert sorted(spot_checks._members(sample, stratum, random)) == sorted(firsts)


def test_the_estimate_reads_neither_sentences_nor_instances(project, ann):
    do_checks(ann, 20)
    project.load("treebank", treebank(*sentences(5)), "more.conllx")
    with CaptureQueriesContext(connection) as queries:
        assert Sample(project.corpus, VERBS).report()["state"] == "estimated"
    assert not [q for q in queries if "annotator_instance" in q["sql"] or "annotator_sentence" in q["sql"]]


def test_a_stratum_with_nothing_to_give_does_not_end_the_queue(project):
    """As when a model moves the instance of a waiting check into a band of its own."""
    load_verbs(project, OVER_THE_HILL)
    checks(project.member("bob"))
    Draw.objects.update(stratum=["rule", 8, False, None])
    project.load("treebank", treebank(*[BRING_UP] * 3), "more.conllx")
    ann = project.member("ann")
    assert [len(do_checks(ann, 1)) for _ in range(4)] == [1, 1, 1, 0]
