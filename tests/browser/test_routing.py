from playwright.sync_api import expect

from tests.ml.texts import LEXICON, unlabelled
from tests.support.browser import admin_page


def test_an_admin_switches_routing_on_and_is_told_when_to_stop(site, browser, tmp_path):
    (tmp_path / "lexicon.txt").write_text(LEXICON)
    (tmp_path / "text.cupt").write_text(unlabelled(0, 40))
    site.run("import_lexicon", "c", tmp_path / "lexicon.txt")
    site.run("import_treebank", "c", tmp_path / "text.cupt")
    page = admin_page(browser, site.serve())
    page.goto("/c/c/")
    page.get_by_label("Adaptive routing").check()
    page.get_by_label("Budget of decisions").fill("3")
    page.get_by_role("button", name="Save").click()
    panel = page.get_by_role("region", name="Routing", exact=True)
    expect(panel).to_contain_text("0 of 3 decisions", timeout=120_000)

    annotator = site.client("ann", "c")
    for item in annotator.lease(count=3):
        annotator.answer(item, item["options"])
    page.reload()
    expect(panel).to_contain_text("You can stop")
    expect(panel.get_by_role("img", name="Estimated F against decisions")).to_be_visible()
    assert not page.faults
