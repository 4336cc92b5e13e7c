import pytest

from annotator.reports.progress import summary

NORWAY = {"tokens": [2], "tag": "ENT"}


def test_a_suggestion_is_not_a_decision(project):
    project.load("tweets", "c u 2moro in Norway\n")
    ann = project.member("ann")
    (item,) = ann.lease("nonstandard")
    assert [2] in [span["tokens"] for span in item["suggestion"]]
    assert item["options"] == []
    assert (project.records()[0]["spans"], project.records()[0]["undecided"]) == ([], ["nonstandard", "entities"])
    ann.answer(item, [{"tokens": [2], "tag": "ill-OOV", "normal": "tomorrow"}])
    assert project.records()[0]["undecided"] == ["entities"]
    assert project.export("norm") == "c\tc\nu\tu\n2moro\ttomorrow\nin\tin\nNorway\tNorway\n\n"
    assert project.export("bio") == ""


def test_identical_tweets_are_asked_once_and_imported_labels_stay_put(project):
    project.load("tweets", "off\tO\nto\tO\nNorway\tO\n", "labelled.conll")
    project.load("tweets", "off to Norway\nhome again\noff  to Norway\n")
    ann = project.member("ann")
    items = ann.lease("entities")
    assert [item["sentence"]["position"] for item in items] == [1, 2]
    key = ann.answer(items[0], [NORWAY])
    project.load("tweets", "off to Norway\n", "later.txt")
    marked = [([2], "human")]
    assert [project.spans(n, "entities") for n in range(5)] == [[], marked, [], marked, marked]
    assert summary(project.corpus)["layers"]["entities"]["unread"] == 1
    ann.send(items[0], undo=key)
    assert summary(project.corpus)["layers"]["entities"]["unread"] == 4


def test_a_known_tweet_id_is_skipped(project):
    project.load("tweets", "id,text\n15000011,one\n15000012,two\n15000011,one again\n", "a.csv")
    job = project.load("tweets", "id,text\n15000012,two\n15000013,two\n", "b.csv")
    assert [record["id"] for record in project.records()] == ["15000011", "15000012", "15000013"]
    assert "Skipped 1 tweet whose id" in job.message


def test_a_row_number_marks_a_repeat_only_with_the_same_words(project):
    project.load("tweets", "id,text\n1,one\n2,two\n", "a.csv")
    project.load("tweets", "id,text\n1,uno\n2,two\n", "b.csv")
    assert [record["text"] for record in project.records()] == ["one", "two", "uno"]


def test_entity_types_come_from_the_file_and_a_removed_one_is_still_accepted(project):
    project.load("tweets", "Oslo\tB-place\n", "typed.conll")
    project.load("tweets", "off to Norway\n")
    assert project.corpus.settings.entity_types == ["place"]
    ann = project.member("ann")
    (item,) = ann.lease("entities")
    project.configure(entity_types="person")
    assert ann.send(item, spans=[NORWAY | {"tag": "planet"}]).status_code == 400
    ann.answer(item, [NORWAY | {"tag": "place"}])


@pytest.mark.parametrize(
    ("layer", "tokens", "says"),
    [
        ("entities", [[0, 2]], "no gaps"),
        ("entities", [[0, 1], [1, 2]], "overlap"),
        ("nonstandard", [[0, 1]], "one token"),
    ],
)
def test_spans_must_fit_their_layer(project, layer, tokens, says):
    project.load("tweets", "off to Norway\n")
    ann, tag = project.member("ann"), "ENT" if layer == "entities" else "ill-OOV"
    response = ann.send(ann.lease(layer)[0], spans=[{"tokens": each, "tag": tag} for each in tokens])
    assert (response.status_code, says in response.text) == (400, True)
