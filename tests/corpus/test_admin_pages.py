import pytest

from tests.support.samples import COME_BACK, GO_OVER, load_verbs


@pytest.fixture
def admin(project):
    load_verbs(project, GO_OVER, COME_BACK)
    return project.member("admin", "admin")


def test_the_rules_page_previews_and_then_applies(project, admin):
    address = "/c/test/rules/?scheme=parseme&rule3=accept&rule7=ask"
    assert "1 instance goes from accepted to asked" in admin.get(address).text
    assert project.spans(0) == [([1, 2], "rule")]
    admin.submit(address)
    project.work()
    assert project.records()[0]["undecided"] == ["phrasal_verbs"]


def test_candidates_are_added_edited_and_refused_on_the_page(project, admin):
    admin.submit("/c/test/lexicon/", phrase="Give  Up", separable="True")
    added = project.corpus.candidates.get(phrase="give up", separable=True)
    admin.submit(f"/c/test/lexicon/{added.id}/", phrase="go over", separable="")
    assert "already has “go over”" in admin.get("/c/test/lexicon/").text
    admin.submit(f"/c/test/lexicon/{added.id}/", phrase="give in", separable="", retired="on")
    assert project.corpus.candidates.filter(phrase="give in", separable=None, retired=True).exists()


def test_settings_are_saved_from_the_page(project, admin):
    fields = {"votes": 2, "overlap": 0.5, "gold_share": 0, "rule_threshold": 0.8, "entity_types": "person, place"}
    assert admin.submit("/c/test/settings/", **fields, words="yeet\r\nrizz").status_code == 302
    settings = project.corpus.settings
    assert (settings.votes, settings.entity_types, settings.words) == (2, ["person", "place"], ["yeet", "rizz"])
