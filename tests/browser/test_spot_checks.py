from playwright.sync_api import expect

from tests.checks.corpus import do_checks, sentences
from tests.support.browser import admin_page
from tests.support.samples import LEXICON, treebank
from tests.support.screen import Screen


def test_from_an_empty_queue_to_checks_and_from_a_flagged_rule_to_its_items(site, browser, tmp_path):
    for kind, text in (("lexicon", LEXICON), ("treebank", treebank(*sentences(30)))):
        (tmp_path / kind).write_text(text)
        site.run(f"import_{kind}", "study", tmp_path / kind)
    page = admin_page(browser, site.serve())
    page.goto("/c/study/")
    expect(page.get_by_text("not checked yet")).to_be_visible()
    expect(page.get_by_role("link", name="Start spot checks")).to_be_visible()

    screen = Screen(page, "/c/study/annotate/phrasal_verbs/")
    page.get_by_role("link", name="Do spot checks").click()
    words = screen.shows("e").stage.locator(".sentence").inner_text()
    expect(screen.stage).not_to_contain_text("ule")
    screen.press("y" if "bring" in words else "n").says("1 answered").is_saved()
    do_checks(site.client("ann", "study"), 40)

    page.goto("/c/study/")
    expect(page.get_by_text("from 41 spot checks")).to_be_visible()
    expect(page.locator(".notice.warning")).to_contain_text("Rule 3 accepts too much")
    send = page.get_by_role("button", name="Send rule 3")
    count = send.inner_text().split()[3]
    send.click()
    link = page.get_by_role("link", name="Annotate phrasal verbs")
    expect(link).to_be_visible(timeout=60_000)
    link.click()
    screen.shows("We go over it").says(f"{count} open")
    assert page.faults == []
