from annotator.jobs.runner import finish
from annotator.services.deleting import Deletion
from tests.support.releases import records, release
from tests.support.samples import BRING_UP, COME_BACK, GO_OVER, load_verbs, treebank

API = "/api/corpora/test/releases"


def listed(diff):
    return [(each["id"], each["state"], [change["kind"] for change in each["changes"]]) for each in diff["results"]]


def test_labels_settings_and_sources_that_changed(project):
    project.load("tweets", "gone soon\n", "old.txt")
    load_verbs(project, BRING_UP, GO_OVER, COME_BACK, COME_BACK)
    project.load("tweets", "c u\n", "kept.txt")
    admin = project.member("admin", "admin")
    tweet = admin.lease("nonstandard")[1]
    admin.answer(tweet, [{"tokens": [0], "tag": "ill-OOV", "normal": "sea"}])
    release(project, "v1")

    admin.answer(tweet, [{"tokens": [0], "tag": "ill-OOV", "normal": "see"}])
    admin.answer(item := admin.lease()[1], item["options"])
    project.configure(rule3="reject")
    admin.answer(
        item := next(i for i in admin.lease(queue="spot_checks") if i["sentence"]["position"] == 1), item["options"]
    )
    finish(Deletion(project.corpus, project.corpus.sources.get(name="old.txt")).request("old.txt", here=True))
    project.load("treebank", treebank(BRING_UP), "new.conllx")
    release(project, "v2")

    diff = admin.get(f"{API}/v2/diff/v1/").json()
    assert listed(diff) == [
        ("old-1", "removed", []),
        ("verbs-1", "changed", ["origin"]),
        ("verbs-2", "changed", ["removed"]),
        ("verbs-4", "changed", ["added", "decided"]),
        ("kept-1", "changed", ["relabelled"]),
        ("new-1", "added", []),
    ]
    assert diff["sentences"] == {"changed": 4, "added": 1, "removed": 1}
    assert diff["settings"] == [{"name": "rule3", "old": "accept", "new": "reject"}]
    assert (diff["sources_added"], diff["sources_removed"]) == (["new.conllx"], ["old.txt"])

    back = admin.get(f"{API}/v1/diff/v2/?offset=2&limit=1").json()
    assert (back["count"], listed(back)) == (6, [("verbs-4", "changed", ["removed", "reopened"])])
    assert admin.get(f"{API}/v2/diff/v2/").json()["count"] == 0
    assert (
        "changed “c”: ill-OOV “sea” (human) → ill-OOV “see” (human)" in admin.get("/c/test/releases/v2/diff/v1/").text
    )


def test_the_commands(site, tmp_path):
    (tmp_path / "a.conllx").write_text(treebank(BRING_UP, GO_OVER))
    site.run("import_treebank", "study", tmp_path / "a.conllx")
    full, bare = site.run("release", "study", "v1").splitlines()
    site.run("configure", "study", "rule3=reject")
    site.run("release", "study", "v2")
    again = site.attempt("release", "study", "v1")
    assert again.returncode and "never changes" in again.stderr
    assert all(path in site.run("releases", "study") for path in (full, bare))
    assert site.run("diff_releases", "study", "v1", "v2").splitlines() == [
        "a-2: We go over it",
        "  phrasal_verbs: removed “go over”: PV (rule)",
        "Sentences from v1 to v2: 1 changed, 0 added, 0 removed.",
        "Phrasal verbs: spans removed 1.",
        "rule3: accept → reject",
    ]
    *sentences, last = records(site.run("diff_releases", "study", "v1", "v2", "--json"))
    assert len(sentences) == last["summary"]["sentences"]["changed"] == 1
