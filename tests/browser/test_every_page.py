"""Every page, in an empty corpus and a busy one, at desktop and phone width. SCREENSHOTS=folder keeps pictures."""

import os
import re

from tests.faults.inputs import DEMO
from tests.support.accessibility import violations
from tests.support.browser import admin_page

SCREENS = {1280: "light", 375: "dark"}
TABS = "annotate/ review/ search/ consistency/ agreement/ guidelines/ import/ lexicon/ models/ export/ releases/"
EVERY_CORPUS = ["", *TABS.split(), "people/", "jobs/", "settings/", "accuracy/", "delete/"]
ONLY_WITH_TEXT = "rules/ sentences/0/ sentences/100/ lexicon/1/ search/?word=up releases/v2/ releases/v2/diff/v1/"
BY_LAYER = "annotate/entities/ review/?layer=entities models/?layer=entities agreement/?layer=entities"


def get_busy(site):
    site.run("configure", "busy", "votes=2", "auto_train=no")
    site.run("import_treebank", "busy", DEMO / "treebank.conllu")
    site.run("import_tweets", "busy", DEMO / "tweets.jsonl")
    site.run("release", "busy", "v1")
    admin, other = site.client("first", "busy", "admin"), site.client("second", "busy")
    for layer, queue in (("phrasal_verbs", "queue"), ("entities", "queue"), ("phrasal_verbs", "spot_checks")):
        for person in (admin, other):
            for number, item in enumerate(person.lease(layer, 12, queue=queue)):
                agrees = person is admin or number % 4
                spans = (item["options"][:1] or item["suggestion"] or []) if agrees else []
                person.answer(item, spans).raise_for_status()
    for call, body in (("train", {"layer": "entities"}), ("releases", {"name": "v2"})):
        assert admin.finish(admin.post(f"corpora/busy/{call}/", json=body))["state"] == "done"


def test_axe_finds_no_fault_and_nothing_spills_sideways(site, browser):
    site.run("configure", "empty")
    get_busy(site.serve())
    page = admin_page(browser, site)
    paths = ["/", "/account/", "/sign-in/", "/c/missing/"]
    paths += [f"/c/{corpus}/{path}" for corpus in ("empty", "busy") for path in EVERY_CORPUS]
    paths += [f"/c/busy/{path}" for path in (*ONLY_WITH_TEXT.split(), *BY_LAYER.split())]
    faults = []
    for path in paths:
        assert page.goto(path).status == (404 if "missing" in path else 200), path
        for width, scheme in SCREENS.items():
            page.set_viewport_size({"width": width, "height": 800})
            faults += [(path, width, *fault) for fault in violations(page, [scheme])]
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((path, width, "too wide"))
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{width}{re.sub(r'[^a-z0-9]+', '-', path)}.png", full_page=True)
    assert not faults, "\n".join(map(str, faults))
    assert not page.faults
