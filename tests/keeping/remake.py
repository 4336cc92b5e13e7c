"""Store a small home, its backup and what both hold, for every later version to open.

python -m tests.keeping.remake

It writes stored/VERSION/. Never remake the folder of a version that has been released.
"""

import json
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tests.faults.inputs import DEMO
from tests.keeping.contents import STORED, contents
from tests.support.site import Site


def work_on_the_demo(site):
    site.run("configure", "demo", "auto_train=false")
    site.run("import_treebank", "demo", DEMO / "treebank.conllu")
    site.run("import_tweets", "demo", DEMO / "tweets.jsonl")
    site.run("train", "demo", "--layer", "nonstandard")
    site.serve()
    first, second = site.client("first", "demo"), site.client("second", "demo")
    admin = site.client("admin", "demo", "admin")

    def answer(client, item, spans):
        client.answer(item, spans).raise_for_status()

    for layer in ("phrasal_verbs", "nonstandard", "entities"):
        for item in first.lease(layer, 3):
            answer(first, item, item["options"][:1] or item["suggestion"] or [])
    (disputed,) = first.lease(count=1)
    answer(first, disputed, disputed["options"][:1])
    answer(second, disputed, [])
    review = f"items/{disputed['id']}/review/"
    ruling = {"kind": "ruling", "version": admin.get(review).json()["version"], "spans": disputed["options"][:1]}
    admin.post(review, json=ruling).raise_for_status()
    (check,) = second.lease(count=1, queue="spot_checks")
    answer(second, check, check["options"])
    site.stop()
    site.run("release", "demo", "v1")
    site.sql("UPDATE annotator_job SET arguments = '{}'")  # They hold this machine's paths.
    site.sql("DELETE FROM annotator_link")
    site.sql("DELETE FROM annotator_apitoken")


def main():
    (folder := STORED / version("goldsift")).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, closing(Site(Path(scratch) / "home")) as site:
        work_on_the_demo(site)
        site.run("backup", folder / "backup.zip")
        site.sql("VACUUM")
        with ZipFile(folder / "home.zip", "w", ZIP_DEFLATED) as archive:
            for pattern in ("goldsift.sqlite3", "models/**/*", "releases/**/*"):
                for path in sorted(filter(Path.is_file, site.home.glob(pattern))):
                    archive.write(path, path.relative_to(site.home))
        with ZipFile(folder / "contents.zip", "w", ZIP_DEFLATED) as archive:
            archive.writestr("contents.json", json.dumps(contents(site), indent=1))


if __name__ == "__main__":
    main()
