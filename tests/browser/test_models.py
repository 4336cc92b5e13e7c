from playwright.sync_api import expect

from tests.ml.texts import treebank
from tests.support.browser import admin_page


def test_an_admin_trains_a_detector_and_tries_it(site, browser, tmp_path):
    (tmp_path / "labelled.cupt").write_text(treebank(0, 80))
    site.run("configure", "c", "auto_train=false")
    site.run("import_treebank", "c", tmp_path / "labelled.cupt")
    page = admin_page(browser, site.serve())
    page.goto("/c/c/models/")
    page.get_by_role("button", name="Train now").click()
    expect(page.get_by_role("heading", name="Version 1 is live")).to_be_visible(timeout=120_000)

    page.get_by_label("One sentence or tweet a line").fill("We count often on the bus\n<i>Nothing</i> here")
    page.get_by_role("button", name="Detect").click()
    expect(page.locator("#found mark")).to_have_text(["count", "on"], timeout=120_000)
    expect(page.locator("#found")).to_contain_text("<i>")
    assert not page.faults
