import re

from playwright.sync_api import expect

from tests.support.accessibility import violations
from tests.support.browser import admin_page, member_page, new_page, sign_in
from tests.support.samples import CATCH_UP, treebank
from tests.support.screen import LEXICON, TWO_VERBS, Screen, rely
from tests.support.servers import wait_for

VERBS = "/c/study/annotate/phrasal_verbs/"


def load(site, folder, kind, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    site.run(f"import_{kind}", "study", folder / name)


def load_sentences(site, folder, sentences):
    load(site, folder, "lexicon", "verbs.txt", LEXICON)
    load(site, folder, "treebank", "trees.conllx", treebank(*sentences))


def exported(site, layer="phrasal_verbs", field="tag"):
    """For each sentence: the words of each span that people gave, with one of its fields."""
    return [
        [
            (" ".join(record["tokens"][index] for index in span["tokens"]), span.get(field))
            for span in record["spans"]
            if (span["layer"], span["origin"]) == (layer, "human")
        ]
        for record in site.records("study")
    ]


def labels(site):
    """Every stored label in order, as (person, kind, the last word of its sentence, comment, whether it is timed)."""
    script = """from annotator.models import Label
for l in Label.objects.order_by("id"):
    print(l.user, l.kind, l.item.sentence.tokens[-1], l.comment, bool(l.seconds), sep="|")"""
    return site.run("shell", "--no-imports", "-c", script).splitlines()


def test_from_signing_in_to_the_export(site, browser, tmp_path):
    load(site, tmp_path, "lexicon", "verbs.txt", LEXICON)
    (tmp_path / "trees.conllx").write_text(treebank(*rely("gifts"), CATCH_UP, *rely("Mondays", "maps"), TWO_VERBS))
    admin_page(browser, site.serve())
    page = new_page(browser, site)
    page.goto("/c/study/import/")
    sign_in(page, "admin")
    page.locator("input[name=kind][value=treebank]").check()
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "trees.conllx")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="start annotating").click(timeout=60_000)

    screen = Screen(page).shows("gifts").says("other words come between them")
    assert page.get_by_role("img", name="on is prep of rely").is_visible()
    screen.press("y").shows("them").press("1").shows("Mondays")
    screen.press("u").shows("them").press("2").shows("Mondays").is_saved()

    page.context.set_offline(True)
    screen.press("n").shows("maps").press("s").shows("luck")
    screen.press("m", "ArrowDown", "ArrowRight", "Space", "ArrowRight", "ArrowRight", "Enter", "y")
    screen.says("3 unsent").says("The server is not answering")
    page.context.set_offline(False)
    screen.is_saved().says("Nothing left for you")

    screen.button("Skipped items (1)").click()
    screen.shows("maps").press("f")
    page.keyboard.type("Is this a noun?\n")
    screen.says("Nothing left for you").is_saved()
    assert exported(site) == [
        [("rely on", "PV")],
        [("catch up with", "PV")],
        [],
        [],
        [("rely on", "PV"), ("muddle out", "PV")],
    ]
    assert [bool(record["undecided"]) for record in site.records("study")] == [False, False, False, True, False]
    assert labels(site)[1:] == [
        "admin|answer|them||True",
        "admin|undo|them||False",
        "admin|answer|them||True",
        "admin|answer|Mondays||True",
        "admin|answer|out||True",
        "admin|flag|maps|Is this a noun?|True",
    ]

    page.reload()
    screen.says("Nothing left for you").press("r")
    screen.button("Yes: catch up with").click()
    screen.shows("them").says("Your earlier answer").press("Shift+Digit1", "Shift+Digit2", "Enter")
    screen.says("Nothing left for you").is_saved()
    assert exported(site)[1] == [("catch up", "PV"), ("catch up with", "PV")]
    assert page.faults == []


def test_categories_then_blind_spot_checks_by_key_and_mouse(site, browser, tmp_path):
    site.run("configure", "study", "scheme=parseme")
    load_sentences(site, tmp_path, [*rely("gifts"), CATCH_UP])
    page = member_page(browser, site.serve(), "ada", "study")

    screen = Screen(page, "/c/study/annotate/").shows("gifts").press("y").says("Choose by number")
    screen.press("3").shows("them").press("Shift+Digit2", "6", "Enter").says("Nothing left for you").is_saved()
    expect(page.get_by_role("link", name="Do spot checks")).to_be_hidden()  # People decided everything so far.

    load(site, tmp_path, "treebank", "ruled.mrg", "(S (NP (PRP We)) (VP (VBD caught) (PRT (RP up)) (ADVP (RB late))))")
    page.reload()
    page.get_by_role("link", name="Do spot checks").click()
    screen.shows("late").says("Is “catch up” a phrasal verb here?")
    expect(page.locator(".evidence, [data-key=e]")).to_have_count(0)
    screen.press("2").says("Nothing left for you").is_saved()

    load(site, tmp_path, "treebank", "more.mrg", "(S (NP (PRP They)) (VP (VBD muddled) (NP (PRP it)) (PRT (RP out))))")
    assert site.client("bea", "study", "admin").post("corpora/study/spot-checks/sentences/", json={"count": 4}).ok
    page.reload()
    screen.says("Read the whole sentence")
    for _ in range(4):
        if "muddled" in screen.stage.locator(".sentence").inner_text():
            break
        screen.press("s")
    screen.token(1).click()
    screen.token(3).click()
    screen.button("Add as VPC.full").click()
    screen.button("Confirm 1").click()
    screen.says("1 answered").is_saved()
    assert exported(site) == [
        [("rely on", "IAV")],
        [("catch up", "VPC.semi"), ("catch up with", "IAV")],
        [("caught up", "VPC.semi")],
        [("muddled out", "VPC.full")],
    ]
    assert page.faults == []


def test_a_phone_keeps_the_verb_and_the_answers_in_sight(site, browser, tmp_path):
    filler = "well/UH/62/discourse " * 60
    long = f"{filler}we/PRP/62/nsubj rely/VBP/0/root heavily/RB/62/advmod on/IN/62/prep maps/NN/64/pobj {filler}"
    load_sentences(site, tmp_path, [long.strip(), *rely("gifts")])
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    page = member_page(browser, site.serve(), "ada", "study", **phone)

    screen = Screen(page, VERBS).shows("maps")
    verb, answers = page.locator(".sentence .verb"), page.locator(".controls")
    expect(verb).to_be_in_viewport(ratio=1)
    expect(screen.button("Yes")).to_be_in_viewport(ratio=1)
    assert verb.bounding_box()["y"] + verb.bounding_box()["height"] < answers.bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    screen.button("Yes").tap()
    screen.shows("gifts")
    expect(verb).to_be_in_viewport(ratio=1)


def test_correcting_suggestions_after_an_emoji(site, browser, tmp_path):
    site.run("configure", "study", "entity_types=person,place")
    tweets = [
        "👩‍👩‍👧 off to new York tmrw",
        "🇬🇧🎉 met ada Lovelace in leeds",
        "<b>hi</b> 😀 Paris u r fab",
        "😀 so new York",
    ]
    load(site, tmp_path, "tweets", "tweets.txt", "\n".join(tweets))
    page = member_page(browser, site.serve(), "ada", "study", has_touch=True)

    screen = Screen(page, "/c/study/annotate/entities/").shows("York")
    expect(page.locator(".span .words")).to_have_text(["York"])
    screen.press("ArrowDown", "Shift+ArrowLeft", "2", "Enter").shows("Lovelace")
    screen.token(3).hover()
    page.mouse.down()
    screen.token(4).hover()
    page.mouse.up()
    screen.token(6).click()
    screen.button("place").click()
    screen.button("Save 2").click()
    screen.shows("<b>hi</b>").press("n").shows("so new")
    screen.button("Unmark York").tap()
    screen.swipe(1, 2)
    expect(page.locator(".span .words")).to_have_text(["so new"])
    screen.press("Enter").says("Nothing left for you").is_saved()
    assert exported(site, "entities") == [
        [("new York", "place")],
        [("ada Lovelace", "person"), ("leeds", "place")],
        [],
        [("so new", "person")],
    ]

    page.get_by_role("link", name=re.compile(r"Non-standard words \(4\)")).click()
    screen.shows("tmrw").says("correct-OOV").press("Enter").shows("Lovelace").press("n").shows("fab")
    screen.press("ArrowLeft", "t")
    page.keyboard.type("fabulous\n")
    screen.press("ArrowLeft", "Backspace", "ArrowLeft", "0")
    expect(screen.button("1 you")).to_be_visible()
    screen.press("1", "Enter").shows("so new").is_saved()
    assert exported(site, "nonstandard", "normal")[:3] == [
        [("tmrw", "tomorrow")],
        [],
        [("u", "you"), ("fab", "fabulous")],
    ]
    assert page.faults == []


def test_the_outbox_outlasts_reloads_sessions_and_tabs(site, browser, tmp_path):
    load_sentences(site, tmp_path, rely("apples", "books", "cats", "dogs", "eggs", "figs"))
    other = member_page(browser, site.serve(), "bea", "study")
    page = member_page(browser, site, "ada", "study")
    screen = Screen(page, VERBS).shows("apples")
    Screen(other, VERBS).says("Nothing left for you")  # Ada holds them all.
    other.close()

    page.route("**/labels/", lambda route: route.abort())
    screen.press("y").shows("books").press("y", "u", "n").says("4 unsent")
    page.reload()
    screen.shows("cats").says("4 unsent")

    # The session ends, and someone else signs in from another tab.
    page.context.clear_cookies(name="sessionid")
    page.unroute("**/labels/")
    screen.says("no longer signed in as ada")
    tab = page.context.new_page()
    tab.goto(VERBS)
    sign_in(tab, "bea")
    Screen(tab).says("Nothing left for you").is_saved()
    with page.expect_response("**/identity/"):
        screen.press("y")
    screen.shows("dogs").says("5 unsent").says("no longer signed in as ada")
    assert labels(site) == []

    page.get_by_role("link", name="sign in again").click()
    sign_in(page, "ada")
    screen.shows("dogs").is_saved()
    second = Screen(tab, VERBS).shows("dogs").press("y").shows("eggs").is_saved()
    screen.shows("eggs")

    def spoil(route):
        route.continue_(post_data=route.request.post_data.replace('"PV"', '"XX"'))

    tab.route("**/labels/", spoil)
    page.close()
    second.press("y").says("Unknown tag 'XX'").shows("figs")
    tab.unroute("**/labels/")
    tab.reload()
    second.shows("figs").says("1 unsent").button("Send again").click()
    second.is_saved()
    assert [label.split("|")[:3] for label in labels(site)] == [
        ["ada", "answer", "apples"],
        ["ada", "answer", "books"],
        ["ada", "undo", "books"],
        ["ada", "answer", "books"],
        ["ada", "answer", "cats"],
        ["ada", "answer", "dogs"],
        ["ada", "answer", "eggs"],
    ]

    tab.get_by_role("link", name="Goldsift").click()
    bea = site.client("bea", "study")
    [freed] = wait_for(bea.lease, seconds=10)
    assert freed["sentence"]["tokens"][-1] == "figs"
    assert page.faults == []


def test_axe_finds_no_fault_in_either_editor(site, browser, tmp_path):
    site.run("configure", "study", "entity_types=person,place")
    load_sentences(site, tmp_path, [CATCH_UP])
    load(site, tmp_path, "tweets", "tweets.txt", "off to Paris tmrw")
    page = member_page(browser, site.serve(), "ada", "study")
    for layer, words, keys in (
        ("phrasal_verbs", "catch", ["Shift+Digit1", "m", "?"]),
        ("nonstandard", "tmrw", ["ArrowDown", "f"]),
        ("entities", "Paris", ["ArrowDown", "g"]),
    ):
        screen = Screen(page, f"/c/study/annotate/{layer}/").shows(words)
        for key in keys:
            screen.press(key)
            assert violations(page) == [], (layer, key)
