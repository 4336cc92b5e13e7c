import uuid

import pytest

from annotator.models import Item, Label
from annotator.services.labelling import editing
from tests.support.samples import CATCH_UP, load_verbs
from tests.support.screen import LEXICON, rely

YES = [{"tokens": [1, 3], "tag": "PV"}]


@pytest.fixture
def study(project):
    load_verbs(project, *rely("apples", "books", "cats", "dogs"), CATCH_UP, lexicon=LEXICON)
    return project


def recent(member):
    answers = member.get("/api/corpora/test/my-answers/?layer=phrasal_verbs").json()
    return [(a["item"]["sentence"]["tokens"][-1], a["spans"], a["comment"], a["ruled"]) for a in answers]


def examples(member, item):
    found = member.get(f"/api/items/{item['id']}/examples/").json()
    return [(example["sentence"]["tokens"][-1], example["decision"]) for example in found]


def test_recent_answers_are_ones_own_that_still_count(study):
    study.configure(votes=2)
    ada, bea = study.member("ada"), study.member("bea")
    apples, books, cats, dogs, _ = ada.lease()
    for item in (apples, books, dogs):
        ada.answer(item, YES)
    ada.answer(cats, flag=True, comment="Odd")
    ada.answer(apples)
    ada.answer(books, undo=ada.answer(books))
    bea.answer(books)
    assert recent(ada) == [
        ("apples", [], "", False),
        ("cats", [], "Odd", False),
        ("dogs", YES, "", False),
        ("books", YES, "", False),
    ]
    assert recent(bea) == [("books", [], "", False)]

    for item, kind in ((books, Label.RULING), (dogs, Label.REOPEN)):
        with editing(Item.objects.get(id=item["id"])) as edit:
            edit.add(bea.user, uuid.uuid4(), kind)
    assert recent(ada)[2:] == [("books", YES, "", True)]


def test_examples_are_other_sentences_that_are_settled(study):
    ada, bea = study.member("ada"), study.member("bea")
    apples, books, cats, dogs, conflict = ada.lease()
    ada.answer(apples, YES)
    ada.answer(books)
    study.configure(votes=2)
    ada.answer(cats, YES)
    assert examples(bea, dogs) == [("apples", True), ("books", False)]
    assert examples(bea, apples) == [("books", False)]
    assert examples(bea, conflict) == []


@pytest.mark.parametrize("purpose", [Item.SPOT_CHECKS, Item.GOLD])
def test_checks_neither_get_examples_nor_become_them(study, purpose):
    ada = study.member("ada")
    apples, books, cats, *_ = ada.lease()
    ada.answer(apples, YES)
    ada.answer(books, YES)
    check = Item.objects.get(id=apples["id"])
    check.id, check.purpose, check.state, check.answer = None, purpose, Item.OPEN, None
    check.save()
    assert examples(ada, {"id": check.id}) == []
    assert examples(ada, cats) == [("books", True)]
    check.delete()


def test_words_come_with_their_class_and_normal_forms(project):
    project.configure(words="zorbly")
    project.load("tweets", "see u zorbly Xqzzy 😀")
    ada = project.member("ada")
    [item] = ada.lease("nonstandard")
    see, u, own, name, emoji = ada.get(f"/api/items/{item['id']}/words/").json()
    assert [word["word_class"] for word in (see, own, name)] == ["IV", "IV", "correct-OOV"]
    assert u["normal_forms"][0] == "you"
    assert (emoji["is_word"], emoji["normal_forms"]) == (False, [])


def test_the_screen_opens_the_first_layer_with_work(study):
    study.load("tweets", "see u soon")
    ada = study.member("ada")
    assert ada.get("/c/test/annotate/").context["layer"].name == "phrasal_verbs"
    for item in ada.lease():
        ada.answer(item)
    assert ada.get("/c/test/annotate/").context["layer"].name == "nonstandard"
    assert ada.get("/c/test/annotate/verbs/").status_code == 404


def test_a_spot_check_does_not_give_its_rule_away_by_its_tag(project):
    project.configure(scheme="parseme", rule3="accept")
    load_verbs(project, "We/PRP/2/nsubj rely/VBP/0/root on/IN/2/prep maps/NN/3/pobj", lexicon=LEXICON)
    [item] = project.member("ada").lease(queue="spot_checks")
    assert item["options"] == [{"tokens": [1, 2], "tag": "VPC.full", "phrase": "rely on", "verb": 1}]
