"""Spot checks of what adaptive routing decided, in all three layers."""

import pytest

from annotator.models import Draw
from annotator.reports.estimates import Sample
from tests.checks.corpus import do_checks, sentences
from tests.ml.texts import NOUNS
from tests.support.samples import load_verbs


def report(project, layer):
    return Sample(project.corpus, layer).report()


def learn(project, layer):
    assert project.member("boss", "admin").post("/api/corpora/test/train/", {"layer": layer}).status_code == 202
    project.work()


def test_a_model_is_scored_on_what_it_said_before_it_learned_from_the_checks(project):
    load_verbs(project, *sentences(30))
    project.configure(routing="adaptive")
    assert report(project, "phrasal_verbs")["state"] == "not checked yet"
    items = do_checks(project.member("ann"), 30)
    assert all(item["suggestion"] is None and item["why"] is None for item in items)
    assert {draw.stratum[0] for draw in Draw.objects.all()} == {"model"}
    before = Sample(project.corpus, "phrasal_verbs").checks
    learn(project, "phrasal_verbs")
    assert not project.corpus.instances.filter(rule=3, decision=True).exists()  # it has learned

    assert Sample(project.corpus, "phrasal_verbs").checks == before
    wrong = [check for check in before if check.rule == 3]
    assert wrong and all(check.marked and check.errors(check.stratum) == (1, 0) for check in wrong)
    # What it trained on is no longer the model's, so is never drawn again.
    later = do_checks(project.member("bob"), 100)
    assert sorted(item["sentence"]["position"] for item in items + later) == list(range(90))


@pytest.mark.parametrize(("layer", "tag"), [("nonstandard", "ill-OOV"), ("entities", "ENT")])
def test_tweets_are_checked_whole_and_blind(project, layer, tag):
    tweets = [f"the {noun} met Zorblat {when} tmrw" for noun in NOUNS for when in ("again", "here", "early")]
    project.load("tweets", "\n".join(tweets), "tweets.txt")
    ann, true = project.member("ann"), [{"tokens": [5 if layer == "nonstandard" else 3], "tag": tag}]
    assert (ann.lease(layer, queue="spot_checks"), report(project, layer)["state"]) == ([], "nothing to check")
    project.configure(routing="adaptive")
    for item in ann.lease(layer, 12):
        ann.answer(item, true)
    learn(project, layer)
    assert (report(project, layer)["state"], report(project, layer)["automatic_decisions"]) == ("not checked yet", 27)

    # The checks find a second span in each tweet, which the model has not marked.
    items = do_checks(ann, 10, lambda item: [{"tokens": [1], "tag": tag}, *true], layer)
    for item in items:
        assert (item["whole"], item["options"], item["suggestion"], item["why"]) == (True, [], None, None)
        assert {word["word_class"] for word in ann.get(f"/api/items/{item['id']}/words/").json()} == {None}
        assert {origin for _, origin in project.spans(item["sentence"]["position"], layer)} == {"human"}
    assert [draw.marked for draw in Draw.objects.all()] == [[true[0]["tokens"]]] * 10
    found = report(project, layer)
    assert (found["precision"]["value"], found["recall_covers"]) == (1, "the whole text")
    assert found["recall"]["value"] == pytest.approx(49 / (49 + 17), abs=0.001)
    assert len(ann.lease(layer, 100)) == 17
