"""Every feature, through each interface that offers it."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import requests

from benchmarks.speed.inputs import DUMP, LABELLED_TWEETS, LEXICON, RAW_TWEETS, TREEBANKS, Inputs
from benchmarks.speed.meter import Table, command, cycle, fetch, job, seconds, shown, signed_in
from tests.support.site import Client, Site

EXPORTS = {
    **dict.fromkeys(("jsonl", "instances", "lexicon", "conllu", "cupt", "dimsum"), "conllu"),
    "bio": "bio",
    "norm": "norm",
}
"""Format -> the corpus that it is timed on. Each corpus is named after the format that it came from."""

PAGES = "search/ search/?phrase=get+up search/?word=computer search/?meta=genre=news agreement/ accuracy/ review/"
OTHER_PAGES = "annotate/ consistency/ guidelines/ import/ lexicon/ rules/ models/ export/ releases/ people/ jobs/"
CALLS = "status/ concordance/?phrase=get+up concordance/?word=computer agreement/phrasal_verbs/"
MOST_EXAMPLES = 3000
IN_PYTHON = "import sys, ml.inputs; ml.load_detector(sys.argv[1]).predict(list(ml.inputs.Inputs(sys.argv[2:]).read()))"


def measure(sites: Mapping[int, Site], inputs: Inputs, table: Table) -> None:
    for size, site in sites.items():
        _measure(site, inputs, size, table)
        site.stop()


def _measure(site: Site, inputs: Inputs, size: int, table: Table) -> None:
    table.columns.append(f"{size:,}")
    table.add("First start, with the demo", seconds(site.serve, "--demo"))
    for corpus in (*TREEBANKS, *RAW_TWEETS, *LABELLED_TWEETS, "upload"):
        site.run("configure", corpus, "auto_train=no")
    _imports(site, inputs, size, table)
    _exports(site, table)
    admin = site.client("admin", "conllu", "admin")
    table.add("`status`", command(site, "status", "conllu"))
    table.add("`configure`, with triage", command(site, "configure", "conllu", "scheme=parseme"))
    table.add("REST: settings, with triage", job(admin, "PATCH", "settings/", json={"scheme": "broad"}))
    _annotating(site, admin, size, table)
    _reading(site, admin, table)
    _keeping(site, admin, inputs.treebank("conllu", size), table)
    _detectors(site, inputs, size, table)


def _imports(site: Site, inputs: Inputs, size: int, table: Table) -> None:
    table.add("`import_lexicon`, 3,227 lines", command(site, "import_lexicon", "conllu", inputs.data / LEXICON))
    table.add("`import_lexicon`, dump of 1,394 pages", command(site, "import_lexicon", "dump", inputs.data / DUMP))
    for name in TREEBANKS:
        table.add(f"`import_treebank`, {name}", command(site, "import_treebank", name, inputs.treebank(name, size)))
    for name in (*RAW_TWEETS, *LABELLED_TWEETS):
        table.add(f"`import_tweets`, {name}", command(site, "import_tweets", name, inputs.tweets(name, size)))
    admin = site.client("admin", "upload", "admin")
    for kind, path in (("treebank", inputs.treebank("conllu", size)), ("tweets", inputs.tweets("csv", size))):
        with path.open("rb") as file:
            taken = job(admin, "POST", "imports/", data={"kind": kind}, files={"files": file})
        table.add(f"REST and page: upload {path.suffix[1:]}", taken)


def _exports(site: Site, table: Table) -> None:
    for name, corpus in EXPORTS.items():
        table.add(f"`export`, {name}", command(site, "export", corpus, "--format", name))
        address = f"corpora/{corpus}/export/{name}/"
        table.add(f"REST and page: export {name}", fetch(site.client("admin", corpus, "admin"), address, 1))


def _annotating(site: Site, admin: Client, size: int, table: Table) -> None:
    tweets = site.client("admin", "csv", "admin")
    for client, layer in ((admin, "phrasal_verbs"), (tweets, "nonstandard"), (tweets, "entities")):
        table.add(f"REST: label and next item, {layer}", cycle(client, layer, min(20, size // 200)))
    table.add("REST: spot check and next item", cycle(admin, "phrasal_verbs", queue="spot_checks"))
    site.run("configure", "conllu", "votes=2")
    for name in ("one", "other"):  # so that the pages below have two votes on every question to work through
        cycle(site.client(name, "conllu"), "phrasal_verbs", 1000)


def _reading(site: Site, admin: Client, table: Table) -> None:
    for call in (*CALLS.split(), "estimate/?layer=phrasal_verbs"):
        table.add(f"REST: `{call}`", fetch(admin, f"corpora/conllu/{call}"))
    session: requests.Session = signed_in(site, "conllu")
    table.add("Page: dashboard", fetch(session, f"{site.url}/c/conllu/"))
    for page in (*PAGES.split(), *OTHER_PAGES.split()):
        table.add(f"Page: `{page}`", fetch(session, f"{site.url}/c/conllu/{page}"))


def _keeping(site: Site, admin: Client, text: Path, table: Table) -> None:
    folder = text.parent
    table.add("`release`", command(site, "release", "conllu", "first"))
    site.run("configure", "conllu", "rule3=reject")
    table.add("REST and page: release", job(admin, "POST", "releases/", json={"name": "second"}))
    table.add("`diff_releases`", command(site, "diff_releases", "conllu", "first", "second"))
    table.add("REST and page: diff", fetch(admin, "corpora/conllu/releases/second/diff/first/", 3))
    standoff = next(site.home.glob("releases/*/first-*-standoff.zip"))
    table.add("`apply_standoff`", command(site, "apply_standoff", standoff, text))
    table.add("`backup`, all 14 corpora", command(site, "backup", backup := folder / f"{site.home.name}.zip"))
    table.add("`restore`", command(Site(folder / f"{site.home.name}-restored"), "restore", backup))


def _detectors(site: Site, inputs: Inputs, size: int, table: Table) -> None:
    """Training uses one copy of each labelled corpus at most, since repeats would teach nothing."""
    examples, trees, tweets = min(size, MOST_EXAMPLES), inputs.treebank("conllu", size), inputs.tweets("txt", size)
    for layer, importer, labelled, new in (
        ("phrasal_verbs", "import_treebank", inputs.treebank("cupt", min(examples, 2700)), trees),
        ("nonstandard", "import_tweets", inputs.tweets("norm", min(examples, 2950)), tweets),
        ("entities", "import_tweets", inputs.tweets("bio", min(examples, 2394)), tweets),
    ):
        site.run("configure", layer, "auto_train=no")
        site.run(importer, layer, labelled)
        table.add(f"`train`, {layer}", command(site, "train", layer, "--layer", layer))
        table.add(f"`detect`, {layer}", command(site, "detect", layer, new))
        admin = site.client("admin", layer, "admin")
        tries = [job(admin, "POST", "detect/", json={"text": "Did u give up on Paris?"}) for _ in range(2)]
        table.add(f"REST and page: try a sentence, {layer}", f"{shown(tries[1])} (the first {shown(tries[0])})")
        detector = inputs.folder / "detector.zip"
        detector.write_bytes(admin.get(f"corpora/{layer}/versions/{layer}/1/download/").content)
        script = [sys.executable, "-c", IN_PYTHON, detector, new]
        table.add(f"Python: load and predict, {layer}", seconds(subprocess.check_call, script))
