import re

import pytest

from tests.support.samples import BRING_UP, COME_BACK, GO_OVER, OVER_THERE, load_verbs, treebank


@pytest.fixture
def rev(project):
    load_verbs(project, BRING_UP, GO_OVER, OVER_THERE, COME_BACK, COME_BACK)
    project.load("treebank", "# newdoc id = d2\n# meta::genre = news\n" + treebank(GO_OVER), "news.conllu")
    project.load("tweets", "=u r L8\nÉcole 4 u\n")
    ann = project.member("ann")
    (item,) = ann.lease(count=1)
    ann.answer(item, item["options"])
    ann.answer(ann.lease(count=1)[0], flag=True)
    return project.member("rev", "reviewer")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("phrase=Go+over", [(1, "go over"), (2, "go over"), (5, "go over")]),
        ("word=computers&status=positive", [(0, "bring our computers up")]),
        ("word=over+there", [(2, "over there")]),
        ("word=compute", []),
        ("word=%25", []),
        ("rule=8", [(2, "go over")]),
        ("origin=human", [(3, "come back")]),
        ("annotator=ann", [(3, "come back")]),
        ("status=undecided", [(4, "come back")]),
        ("status=disputed", [(4, "come back")]),
        ("meta=genre=news", [(5, "go over")]),
        ("document=d2", [(5, "go over")]),
        ("layer=nonstandard&word=l8", [(6, "L8")]),
        ("layer=entities&word=école", [(7, "École")]),
    ],
)
def test_each_filter(rev, query, found):
    lines = rev.get(f"/api/corpora/test/concordance/?{query}").json()["lines"]
    assert [(line["position"], line["match"]) for line in lines] == found


def test_lines_leave_as_csv_that_holds_no_formula(rev):
    text = rev.get("/api/corpora/test/concordance/csv/?layer=nonstandard&word=r").getvalue().decode()
    assert ",'=u,r,L8," in text.splitlines()[1]


def test_many_lines_are_decided_and_undone_at_once(project, rev):
    address, before = "/c/test/search/?phrase=go+over", project.records()
    keys = re.findall(r'name="line" value="([^"]+)"', rev.get(address).text)
    rev.submit(address, line=keys, tag="PV")
    assert [project.spans(n) for n in (1, 2, 5)] == [[([1, 2], "adjudicated")]] * 3
    other = project.member("rex", "reviewer")
    other.submit(address, line=keys, tag="")
    assert "rev changed this" in other.get(address).text
    rev.submit(address, undo="")
    assert project.records() == before
