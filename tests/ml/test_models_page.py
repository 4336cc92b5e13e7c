from xml.etree import ElementTree

import pytest

from ml.charts import Chart, Point, Series
from tests.ml.texts import IDIOMS, treebank

PAGE = "/c/test/models/"


def press(project, admin, action, **fields):
    assert admin.submit(PAGE, action=action, **fields).status_code == 302
    project.work()
    return admin.get(PAGE).content.decode()


def test_an_empty_corpus_says_why_nothing_happens(project):
    admin = project.member("boss", "admin")
    assert "No detector yet" in admin.get(PAGE).content.decode()
    for action in ("train", "compare", "curve"):
        assert "Too few labels" in press(project, admin, action)


def test_versions_curve_systems_and_errors(verbs):
    verbs.load("treebank", treebank(0, 160, lambda number, phrase: phrase in IDIOMS and number % 5 > 0), "a.cupt")
    admin = verbs.member("boss", "admin")
    page = press(verbs, admin, "train")
    assert "Version 1 is live" in page and "Wrongly found" in page and 'href="/c/test/sentences/' in page
    assert "<polyline" in press(verbs, admin, "curve")
    assert "Cross-validated in 5 folds on 160" in press(verbs, admin, "compare")
    press(verbs, admin, "train", detector="gap")
    assert "Errors of version 2" in press(verbs, admin, "live", number=2)
    assert admin.submit(PAGE, action="live", number="x").status_code == 404


@pytest.mark.parametrize("points", [[], [Point(0, 0)], [Point(3, 1, 1, 1)], [Point(n, n / 999) for n in range(999)]])
def test_a_chart_is_well_formed_and_keeps_its_points_inside(points):
    chart = Chart("A <b>", "x & x", "F", [Series("<one>", points), Series("two", [])], ("Target", 0.9))
    root = ElementTree.fromstring(chart.svg(standalone=True))
    _, _, width, height = map(float, root.get("viewBox").split())
    drawn = [tuple(map(float, pair.split(","))) for pair in root.find(".//{*}polyline").get("points").split()]
    assert len(drawn) == len(points) and all(0 < x < width and 0 < y < height for x, y in drawn)
    header, rows = chart.table()
    assert header == ["x & x", "<one>", "two"] and len(rows) <= 40
    assert [row[0] for row in rows[-1:]] == [str(point.x) for point in points[-1:]]
