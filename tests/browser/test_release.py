from playwright.sync_api import expect

from tests.support.browser import admin_page, member_page
from tests.support.releases import records, unzipped
from tests.support.samples import CATCH_UP, treebank
from tests.support.screen import LEXICON, Screen, rely


def freeze(page, name):
    page.goto("/c/study/releases/")
    page.get_by_label("Name of the new release").fill(name)
    page.get_by_role("button", name="Freeze a release").click()
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("link", name=f"Download with text: {name}").click(timeout=90_000)
    return unzipped(download.value.path())


def test_two_annotators_disagree_a_reviewer_settles_it_and_the_release_holds_that_answer(site, browser, tmp_path):
    site.run("configure", "study", "votes=2")
    for kind, name, text in (
        ("lexicon", "a.txt", LEXICON),
        ("treebank", "b.conllx", treebank(*rely("maps"), CATCH_UP, *rely("luck"))),
    ):
        (tmp_path / name).write_text(text)
        site.run(f"import_{kind}", "study", tmp_path / name)
    admin = admin_page(browser, site.serve())
    for name, reading, last in (("ann", "1", "n"), ("bob", "2", "y")):
        screen = Screen(member_page(browser, site, name, "study"), "/c/study/annotate/")
        screen.shows("maps").press("y").shows("them").press(reading).shows("luck").press(last)
        screen.says("Nothing left for you").is_saved()
    assert records(freeze(admin, "v1")["corpus.jsonl"])[1]["undecided"] == ["phrasal_verbs"]

    reviewer = member_page(browser, site, "rae", "study", "reviewer")
    reviewer.goto("/c/study/review/")
    expect(reviewer.get_by_role("region", name="The answer of bob")).to_contain_text("catch up with differs")
    Screen(reviewer).press("2").says("Phrasal verbs (1)")
    reviewer.wait_for_load_state()
    Screen(reviewer).press("y").says("Nothing waits for a reviewer")

    held = records(freeze(admin, "v2")["corpus.jsonl"])
    assert [[(span["phrase"], span["origin"]) for span in record["spans"]] for record in held] == [
        [("rely on", "human")],
        [("catch up with", "adjudicated")],
        [("rely on", "adjudicated")],
    ]
    admin.get_by_role("link", name="Changes since v1").click()
    expect(admin.get_by_text("added “catch up with”: PV (adjudicated)")).to_be_visible()
    admin.get_by_role("link", name="v2", exact=True).click()
    expect(admin.get_by_text("on 3 shared items")).to_be_visible()
    assert admin.faults == reviewer.faults == []
