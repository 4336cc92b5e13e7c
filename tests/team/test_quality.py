import random
from collections import Counter

import pytest
from sklearn.metrics import cohen_kappa_score

from annotator import agreement
from annotator.reports.quality import quality
from tests.support.samples import COME_BACK, load_verbs


def units(rows):
    """From each person's row of values, with a dot where they gave none."""
    columns = zip(*rows.values(), strict=True)
    return Counter(tuple((who, v) for who, v in zip(rows, column, strict=True) if v != ".") for column in columns)


def test_alpha_matches_krippendorffs_example_with_missing_values():
    rows = {"a": "123321412...", "b": "1233224125.3", "c": ".3332342251.", "d": "12332441251."}
    assert agreement.alpha(units(rows)) == pytest.approx(0.743, abs=0.0005)


@pytest.mark.parametrize("seed", range(5))
def test_alpha_and_kappa_match_the_libraries_where_people_covered_different_items(seed):
    from nltk.metrics.agreement import AnnotationTask

    draw = random.Random(seed)
    rows = {who: draw.choices("xxxyz..", k=60) for who in "abc"}
    data = [(who, n, value) for who, row in rows.items() for n, value in enumerate(row) if value != "."]
    assert agreement.alpha(units(rows)) == pytest.approx(AnnotationTask(data).alpha())
    both = [pair for pair in zip(rows["a"], rows["c"], strict=True) if "." not in pair]
    table = agreement.confusions(units(rows))["a", "c"]
    assert agreement.kappa(table) == pytest.approx(cohen_kappa_score(*zip(*both, strict=True)))


def test_figures_by_person_and_verb_outlast_a_removal(project):
    load_verbs(project, *[COME_BACK] * 4)
    project.configure(votes=2)
    for name, answers in (("ann", "yynn"), ("bob", "ynnn")):
        member = project.member(name)
        for item, answer in zip(member.lease(), answers, strict=True):
            member.answer(item, item["options"] * (answer == "y"), seconds=2)
    membership = project.corpus.memberships.get(user__username="bob")
    assert project.member("admin", "admin").delete(f"/api/corpora/test/members/{membership.id}/").status_code == 204
    report = quality(project.corpus, "phrasal_verbs")
    expected = pytest.approx({"units": 4, "alpha": 8 / 15, "kappa": 0.5, "span_f": 2 / 3})
    assert report["overall"] == expected
    assert (report["verbs"][0].pop("phrase"), report["verbs"][0]) == ("come back", expected)
    assert [(row["name"], row["median_seconds"]) for row in report["annotators"]] == [("ann", 2), ("bob", 2)]
    assert project.spans(0) == [([1, 2], "human")]


def test_tweets_agree_by_token_and_by_span(project):
    project.load("tweets", "off to New York\n")
    project.configure(votes=2)
    for name, tokens in (("ann", [2, 3]), ("bob", [2])):
        member = project.member(name)
        member.answer(member.lease("entities")[0], [{"tokens": tokens, "tag": "ENT"}])
    report = quality(project.corpus, "entities")
    assert (report["overall"]["units"], report["overall"]["span_f"]) == (4, 0)
    assert report["overall"]["kappa"] == pytest.approx(5 / 9)
    assert [row["suggestions_unchanged"] for row in report["annotators"]] == [1, 0]


def test_gold_questions_hide_in_the_queue_and_decide_nothing(project):
    project.load("tweets", "Oslo\tB\n\nBergen\tB\n", "gold.conll")
    project.load("tweets", "".join(f"tweet {n}\n" for n in range(60)))
    project.configure(gold_share=0.5)
    assert project.member("rev", "reviewer").post("/api/corpora/test/gold/", {"layer": "entities"}).json()["added"] == 2
    ann = project.member("ann")
    items = ann.lease("entities", 60)
    gold = sorted((item for item in items if item["sentence"]["position"] < 2), key=lambda i: i["sentence"]["position"])
    assert {(item["why"], item["whole"], item["suggestion"] is None) for item in items} == {(None, True, False)}
    ann.answer(gold[0], [{"tokens": [0], "tag": "ENT"}])
    ann.answer(gold[1])
    assert all(item["sentence"]["position"] >= 2 for item in ann.lease("entities", 100))
    assert project.spans(1, "entities") == [([0], "imported")]
    (row,) = quality(project.corpus, "entities")["annotators"]
    assert (row["gold_answered"], row["gold_accuracy"]) == (2, 0.5)


def test_guidelines_are_markdown_and_their_html_stays_text(project):
    text = "## Rule\n<script>alert(1)</script> [x](javascript:alert(1))"
    project.member("admin", "admin").put("/api/corpora/test/guidelines/entities/", {"markdown": text})
    page = project.member("ann").get("/c/test/guidelines/?layer=entities").text
    assert "<h2>Rule</h2>\n<p>&lt;script&gt;" in page
    assert 'href="javascript' not in page
    assert "@mentions are never entities" in page
