import pytest

from annotator.models import Label
from tests.support.samples import BRING_UP, CATCH_UP, load_verbs

API = "/api/corpora/test"


@pytest.fixture
def dispute(project):
    load_verbs(project, CATCH_UP, BRING_UP)
    project.configure(votes=2)
    for name, chosen in (("ann", 0), ("bob", 1)):
        member = project.member(name)
        (item,) = member.lease()
        member.answer(item, [item["options"][chosen]])
    return project.member("rev", "reviewer").get(f"{API}/disputes/?layer=phrasal_verbs").json()["items"][0]


def act(member, item, kind, spans=(), **more):
    body = {"kind": kind, "version": item["version"], "spans": list(spans), **more}
    return member.post(f"/api/items/{item['id']}/review/", body)


def version(member, position, layer="phrasal_verbs"):
    return member.get(f"{API}/sentences/{position}/").json()["versions"][layer]


def test_agreement_decides_and_a_normal_form_left_out_is_no_dispute(project):
    project.load("tweets", "c u\n")
    project.configure(votes=2)
    for name, more in (("ann", {}), ("bob", {"normal": "you"})):
        assert project.spans(0, "nonstandard") == []
        member = project.member(name)
        member.answer(member.lease("nonstandard")[0], [{"tokens": [1], "tag": "ill-OOV", **more}])
    assert project.records()[0]["spans"][0]["normal"] == "you"


def test_the_dashboard_says_when_there_are_fewer_people_than_votes(project):
    project.configure(votes=3)
    admin = project.member("ada", "admin")
    assert "needs 2 more people" in admin.get("/c/test/").text
    project.member("ann")
    assert "needs 1 more person" in admin.get("/c/test/").text
    project.member("bob")
    assert "Items wait for" not in admin.get("/c/test/").text


def test_overlap_can_cover_a_share_of_the_items(project):
    project.load("tweets", "".join(f"tweet {n}\n" for n in range(200)))
    project.configure(votes=2, overlap=0.25)
    assert len(project.member("ann").lease("entities", 200)) == 200
    assert 30 <= len(project.member("bob").lease("entities", 200)) <= 70


def test_the_second_of_two_reviewers_is_told_and_overwrites_nothing(project, dispute):
    assert [vote["user"] for vote in dispute["votes"]] == ["ann", "bob"]
    assert act(project.member("rev", "reviewer"), dispute, "ruling", dispute["votes"][1]["spans"]).status_code == 201
    late = act(project.member("rex", "reviewer"), dispute, "ruling")
    assert (late.status_code, "rev changed this" in late.text) == (409, True)
    project.member("ann").answer(dispute)
    assert project.spans(0) == [([1, 2, 3], "adjudicated")]


def test_an_item_sent_back_returns_to_its_annotators_with_the_comment(project, dispute):
    act(project.member("rev", "reviewer"), dispute, "reopen", comment="See the guidelines on with.")
    assert project.member("cy").lease() == []
    for name in ("ann", "bob"):
        (item,) = project.member(name).lease()
        assert "See the guidelines on with." in item["why"]
        project.member(name).answer(item, item["options"][1:])
    assert project.spans(0) == [([1, 2, 3], "human")]
    assert Label.objects.count() == 5


def test_an_automatic_decision_can_be_reopened(project):
    load_verbs(project, BRING_UP)
    rev, ann = project.member("rev", "reviewer"), project.member("ann")
    body = {"layer": "phrasal_verbs", "tokens": [1, 4], "version": version(rev, 0)}
    assert rev.post(f"{API}/sentences/0/reopen/", body).status_code == 201
    project.configure(rule7="accept")
    assert (project.spans(0), project.records()[0]["undecided"]) == ([], ["phrasal_verbs"])
    ann.answer(ann.lease()[0])
    assert (project.spans(0), project.records()[0]["undecided"]) == ([], [])


def test_an_imported_tweet_can_be_reopened(project):
    project.load("tweets", "off\tO\nto\tO\nNorway\tO\n", "labelled.conll")
    rev, ann = project.member("rev", "reviewer"), project.member("ann")
    rev.submit("/c/test/sentences/0/", layer="entities", version=0, reopen="")
    assert "entities" in project.records()[0]["undecided"]
    ann.answer(ann.lease("entities")[0], [{"tokens": [2], "tag": "ENT"}])
    assert project.spans(0, "entities") == [([2], "human")]


def test_a_ruling_on_one_span_leaves_the_tweet_open_and_outranks_later_answers(project):
    project.load("tweets", "off to New York\n")
    span = {"tokens": [2, 3], "tag": "ENT"}
    ruling = {"position": 0, "version": 0, "options": [[2, 3]], "spans": [span]}
    project.member("rev", "reviewer").post(f"{API}/rulings/", {"layer": "entities", "rulings": [ruling]})
    assert "entities" in project.records()[0]["undecided"]
    ann = project.member("ann")
    ann.answer(ann.lease("entities")[0], [{"tokens": [0], "tag": "ENT"}, {"tokens": [3], "tag": "ENT"}])
    assert project.spans(0, "entities") == [([0], "human"), ([2, 3], "adjudicated")]


def test_editing_a_sentence_rules_only_on_what_changed(project):
    load_verbs(project, BRING_UP)
    fields = {"layer": "phrasal_verbs", "version": 0, "span": "1 4", "tag 1 4": "PV", "word": [2, 3], "tag new": "PV"}
    project.member("rev", "reviewer").submit("/c/test/sentences/0/", **fields)
    assert project.spans(0) == [([1, 4], "rule"), ([2, 3], "adjudicated")]


def test_a_sentences_page_tells_apart_instances_that_read_alike(project):
    load_verbs(project, f"{BRING_UP} and/CC/2/cc bring/VBP/2/conj them/PRP/7/dobj up/RP/7/prt")
    page = project.member("rev", "reviewer").get("/c/test/sentences/0/").text
    assert all(f'aria-label="Reopen {words}"' in page for words in ("bring₁ … up₁", "bring₁ … up₂", "bring₂ … up₂"))
