import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.models import Item, Label, Lease
from tests.support.project import Project
from tests.support.samples import CATCH_UP, COME_BACK, load_verbs


def ids(items):
    return [item["id"] for item in items]


def expire_leases():
    past = timezone.now() - timedelta(seconds=1)
    Lease.objects.update(expires=past)
    Item.objects.exclude(held_until=None).update(held_until=past)


@pytest.fixture
def ann(project):
    load_verbs(project, CATCH_UP, COME_BACK, COME_BACK, COME_BACK)
    return project.member("ann")


def test_no_two_people_get_the_same_vote(project, ann):
    first, second = ann.lease(count=3), project.member("bob").lease()
    assert (len(first), len(second)) == (3, 1)
    assert not set(ids(first)) & set(ids(second))
    assert ids(ann.lease()) == ids(first)
    assert ids(ann.lease(have=ids(first[:2]))) == ids(first[2:])


def test_more_than_one_option_can_be_right(project, ann):
    item = ann.lease()[0]
    ann.answer(item, item["options"])
    assert project.spans(0) == [([1, 2], "human"), ([1, 2, 3], "human")]


def test_a_key_is_stored_once(ann):
    item, other, *_ = ann.lease()
    key = ann.answer(item)
    assert ann.send(item, key=key, spans=item["options"]).status_code == 200
    assert ann.send(other, key=key).status_code == 409
    assert Label.objects.count() == 1


def test_undo_reopens_the_item_for_the_same_person(project, ann):
    (item,) = ann.lease(count=1)
    key = ann.answer(item, item["options"][:1])
    assert project.member("bob").send(item, undo=key).status_code == 400
    assert ann.send(item, undo=key).status_code == 201
    assert project.records()[0]["undecided"] == ["phrasal_verbs"]
    assert item["id"] not in ids(project.member("bob").lease())
    assert ids(ann.lease(count=1)) == [item["id"]]
    assert Label.objects.count() == 2


def test_a_second_answer_replaces_the_first(project, ann):
    item = ann.lease()[0]
    ann.answer(item, item["options"][:1])
    ann.answer(item, item["options"][1:])
    assert project.spans(0) == [([1, 2, 3], "human")]


def test_a_label_after_its_lease_is_kept_and_may_dispute(project, ann):
    (item,) = ann.lease(count=1)
    expire_leases()
    bob = project.member("bob")
    assert ids(bob.lease(count=1)) == [item["id"]]
    bob.answer(item, item["options"][:1])
    ann.answer(item, item["options"][1:])
    assert Item.objects.get(id=item["id"]).state == Item.DISPUTED
    assert project.records()[0]["undecided"] == ["phrasal_verbs"]


def test_a_skipped_item_goes_to_others_until_it_is_asked_for(project, ann):
    items = ann.lease()
    ann.post("/api/corpora/test/queue/give-back/", {"items": ids(items[:2]), "skip": True})
    assert ids(ann.lease()) == ids(items[2:])
    assert ids(project.member("bob").lease(count=1)) == ids(items[:1])
    assert set(ids(ann.lease(unskip=True))) == set(ids(items[1:]))


def test_a_flag_decides_nothing_and_leaves_the_queue(project, ann):
    item = ann.lease(count=1)[0]
    ann.answer(item, flag=True, comment="The tree is wrong")
    assert project.records()[0]["undecided"] == ["phrasal_verbs"]
    assert item["id"] not in ids(project.member("bob").lease())


def test_votes_can_be_raised_and_lowered_midway(project, ann):
    done, started, *_ = ann.lease(count=2)
    ann.answer(done, done["options"][:1])
    project.configure(votes=2)
    ann.answer(started, started["options"])
    assert (project.spans(0), project.spans(1)) == ([([1, 2], "human")], [])
    assert started["id"] not in ids(ann.lease())
    assert started["id"] in ids(project.member("bob").lease())
    assert project.member("cy").lease() == []
    project.configure(votes=1)
    assert project.spans(1) == [([1, 2], "human")]


@pytest.mark.parametrize(
    ("spans", "says"),
    [
        ([{"tokens": [1, 99], "tag": "PV"}], "not in this sentence"),
        ([{"tokens": [-1, 1], "tag": "PV"}], "not in this sentence"),
        ([{"tokens": [1, 2], "tag": "NOPE"}], "Unknown tag"),
        ([{"tokens": [1], "tag": "PV"}], "one token"),
        ([{"tokens": [1, 2], "tag": "PV"}] * 2, "twice"),
        ([{"tokens": "1 2", "tag": "PV"}], "list"),
    ],
)
def test_a_malformed_label_is_refused_with_the_reason(ann, spans, says):
    response = ann.send(ann.lease()[0], spans=spans)
    assert (response.status_code, Label.objects.count()) == (400, 0)
    assert says in response.text


def test_another_corpus_is_out_of_reach(ann, tmp_path):
    outsider = Project(tmp_path, "other").member("out", "admin")
    assert outsider.send(ann.lease()[0], key=str(uuid.uuid4())).status_code == 404
