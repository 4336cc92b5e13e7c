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
    layer = page.get_by_role("region", name="Phrasal verbs", exact=True)
    expect(layer).to_contain_text("0 of 3 decisions", timeout=120_000)

    page.get_by_role("link", name="Annotate phrasal verbs").click()
    for done in range(3):
        expect(page.locator("#progress")).to_contain_text(f"{done} answered")
        expect(page.locator("#advice")).to_be_hidden()
        page.keyboard.press("y")
    expect(page.get_by_role("status")).to_contain_text(
        "You can stop: the budget of 3 decisions is spent.", timeout=120_000
    )

    page.goto("/c/c/")
    expect(layer).to_contain_text("You can stop")
    expect(layer).not_to_contain_text("Work left")
    expect(page.get_by_role("img", name="Estimated F against decisions")).to_be_visible()
    assert not page.faults
