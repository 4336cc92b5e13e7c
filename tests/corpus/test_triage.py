import csv
import io

from annotator.layers.settings import Settings
from annotator.reports.lexicon import offers
from annotator.reports.progress import summary
from annotator.reports.rule_changes import preview
from tests.support.samples import BRING_UP, CATCH_UP, COME_BACK, GO_OVER, OVER_THERE, load_verbs


def instances(project):
    rows = csv.DictReader(io.StringIO(project.export("instances")))
    return [(row["phrase"], row["tokens"], row["rule"], row["verdict"], row["decision"]) for row in rows]


def retire(project, phrase):
    found = project.corpus.candidates.get(phrase=phrase)
    address = f"/api/corpora/test/candidates/{found.id}/"
    assert project.member("admin", "admin").put(address, {"phrase": phrase, "retired": True}).status_code == 202
    project.work()


def test_rules_decide_the_easy_instances_and_queue_the_rest(project):
    load_verbs(project, BRING_UP, GO_OVER, OVER_THERE, COME_BACK, CATCH_UP)
    assert instances(project) == [
        ("bring up", "1 4", "1", "accept", "positive"),
        ("go over", "1 2", "3", "accept", "positive"),
        ("go over", "1 2", "8", "reject", "negative"),
        ("come back", "1 2", "7", "ask", ""),
        ("catch up", "1 2", "1", "accept", ""),
        ("catch up with", "1 2 3", "3", "accept", ""),
    ]
    items = project.member("ann").lease()
    assert [[option["phrase"] for option in item["options"]] for item in items] == [
        ["come back"],
        ["catch up", "catch up with"],
    ]
    assert [record["undecided"] for record in project.records()] == [[], [], [], ["phrasal_verbs"], ["phrasal_verbs"]]
    counts = summary(project.corpus)["layers"]["phrasal_verbs"]
    assert [counts[key] for key in ("instances", "positive", "negative", "undecided")] == [6, 2, 1, 3]


def test_parseme_asks_about_row_three_and_tags_by_category(project):
    load_verbs(project, BRING_UP, GO_OVER)
    project.configure(scheme="parseme")
    ann = project.member("ann")
    (item,) = ann.lease()
    ann.answer(item, item["options"])
    assert [[span["tag"] for span in record["spans"]] for record in project.records()] == [["VPC.full"], ["IAV"]]
    project.configure(scheme="broad")
    assert [[span["tag"] for span in record["spans"]] for record in project.records()] == [["PV"], ["PV"]]


def test_a_rule_change_is_previewed_and_leaves_people_alone(project):
    load_verbs(project, COME_BACK, COME_BACK, COME_BACK, CATCH_UP)
    ann = project.member("ann")
    answered, late = ann.lease(count=2)
    ann.answer(answered, answered["options"])
    assert preview(project.corpus, Settings(verdicts={"7": "reject", "3": "reject"})) == {
        ("asked", "rejected"): 3,
        ("asked", "accepted"): 1,
    }
    project.configure(rule7="reject", rule3="reject")
    assert project.member("bob").lease() == []
    ann.answer(late, late["options"])
    assert [project.spans(n) for n in range(4)] == [[([1, 2], "human")], [([1, 2], "human")], [], [([1, 2], "rule")]]
    project.configure(rule7="ask")
    assert [item["sentence"]["position"] for item in ann.lease()] == [2]


def test_a_new_candidate_that_overlaps_an_answer_asks_the_group_again(project):
    project.configure(rule1="ask")
    load_verbs(project, CATCH_UP, lexicon="catch up\n")
    ann = project.member("ann")
    (item,) = ann.lease()
    ann.answer(item, item["options"])
    project.load("lexicon", "catch up with\n")
    assert project.spans(0) == [([1, 2], "human")]
    assert project.records()[0]["undecided"] == ["phrasal_verbs"]
    (again,) = ann.lease()
    ann.answer(again, again["options"][1:])
    assert project.spans(0) == [([1, 2, 3], "human")]


def test_retiring_a_candidate_keeps_human_positives_only(project):
    load_verbs(project, COME_BACK, COME_BACK, BRING_UP)
    ann = project.member("ann")
    (item,) = ann.lease(count=1)
    ann.answer(item, item["options"])
    retire(project, "come back")
    retire(project, "bring up")
    assert [project.spans(n) for n in range(3)] == [[([1, 2], "human")], [], []]
    assert ann.lease() == []


def test_verbs_that_the_lexicon_lacks_are_kept_and_offered(project):
    both = f"{COME_BACK} and/CC/2/cc rely/VBP/2/conj on/IN/5/prep us/PRP/6/pobj"
    load_verbs(project, both, BRING_UP, lexicon="come back\n")
    ann = project.member("ann")
    (item,) = ann.lease()
    ann.answer(item, [{"tokens": [4, 5], "tag": "PV"}])
    assert [span["phrase"] for span in project.records()[0]["spans"]] == ["rely on"]
    assert offers(project.corpus) == [("rely on", 0, 1), ("bring up", 1, 0)]
