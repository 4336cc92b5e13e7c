import hashlib
import io
import json
import shutil
import subprocess
import threading

import pytest
from django.db import connection

from annotator.jobs.runner import Run, finish
from annotator.models import Job, Release
from annotator.releases.freezing import freeze, request_release
from annotator.releases.splits import SPLITS
from annotator.services.corpora import configure
from tests.support.project import Project
from tests.support.releases import records, release, unzipped
from tests.support.samples import BRING_UP, COME_BACK, GO_OVER, load_verbs

API, PAGES = "/api/corpora/test/releases/", "/c/test/releases/"


def body(response):
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def test_a_release_holds_the_exports_in_three_splits_and_its_checksums_verify(demo, tmp_path):
    made = release(demo, "v1.0")
    files = unzipped(made.path)
    for name, format_name in (("corpus.jsonl", "jsonl"), ("instances.csv", "instances"), ("lexicon.csv", "lexicon")):
        assert files[name] == demo.export(format_name)
    splits = {split: records(files[f"{split}.jsonl"]) for split in SPLITS}
    assert sorted(json.dumps(r) for held in splits.values() for r in held) == sorted(map(json.dumps, demo.records()))
    treebank_ids = set(demo.corpus.sentences.exclude(syntax=None).values_list("name", flat=True))
    for split, held in splits.items():
        verbs = [record for record in held if record["id"] in treebank_ids]
        assert 0 < len(verbs) < len(held) == made.card["splits"][split]["sentences"]
        left_out = made.card["omitted"].get(f"{split}.cupt", {}).get("undecided", 0)
        assert files[f"{split}.cupt"].count("# text =") == len(verbs) - left_out
    for path in (made.path, made.standoff_path):
        shutil.unpack_archive(path, tmp_path)
    for folder, count in (("test-v1.0", len(files) - 1), ("test-v1.0-standoff", 3)):
        checked = subprocess.check_output(["sha256sum", "-c", "SHA256SUMS"], cwd=tmp_path / folder, text=True)
        assert checked.count(": OK") == count


def test_the_card_counts_origins_and_gives_agreement_and_the_estimate(project):
    load_verbs(project, BRING_UP, GO_OVER, *[COME_BACK] * 4)
    readme = unzipped(release(project, "before").path)["README.md"]
    assert "Not measured" in readme and "not checked" in readme and "Still undecided: 4 of 6" in readme

    project.configure(votes=2)
    for name, answers in (("annika", "yynn"), ("robert", "ynnn")):
        member = project.member(name)
        for item, answer in zip(member.lease(), answers, strict=True):
            member.answer(item, item["options"] * (answer == "y"))
    project.configure(votes=1)
    for item in member.lease(queue="spot_checks"):
        member.answer(item, item["options"])
    files = unzipped(release(project, "after").path)
    card = json.loads(files["card.json"])
    layer = card["layers"]["phrasal_verbs"]
    origins = [span["origin"] for record in project.records() for span in record["spans"]]
    assert layer["spans_by_origin"] == {origin: origins.count(origin) for origin in layer["spans_by_origin"]}
    assert layer["agreement"]["items"] >= 4 and layer["estimate"]["checks_answered"]
    assert f"alpha {layer['agreement']['alpha']:.2f}" in files["README.md"]
    assert "Estimated precision" in files["README.md"]
    assert "| 7 | yes | either | other | ask | 1 | 2 | 1 |" in files["README.md"]
    assert card["sources"][0]["sha256"] == hashlib.sha256((project.folder / "verbs.conllx").read_bytes()).hexdigest()
    assert not any("annika" in text for text in files.values())


def test_it_waits_for_changed_settings_to_apply(project):
    load_verbs(project, GO_OVER)
    configure(corpus=project.corpus, changes={"rule3": "reject"})
    assert records(unzipped(release(project, "v1").path)["corpus.jsonl"])[0]["spans"] == []


def test_labels_given_meanwhile_are_saved_and_stay_out_of_it(transactional_db, tmp_path):
    project = Project(tmp_path)
    load_verbs(project, *[COME_BACK] * 20)
    member = project.member("ann")
    items = member.lease(count=20)
    member.answer(first := items.pop(), first["options"])

    def answer_one():
        member.answer(item := items.pop(), item["options"])
        connection.close()

    def meanwhile(fraction, message):
        (thread := threading.Thread(target=answer_one)).start()
        thread.join()

    assert finish(request_release(corpus=project.corpus, name="v1", here=True), meanwhile).state == Job.DONE
    assert sum(len(record["spans"]) for record in project.records()) == 20 - len(items) > 5
    made = Release.objects.get()
    files = unzipped(made.path)
    assert sum(len(record["spans"]) for record in records(files["corpus.jsonl"])) == 1
    assert sum(files[f"{split}.cupt"].count("# text") for split in SPLITS) == 1
    assert files["instances.csv"].count("positive") == made.card["layers"]["phrasal_verbs"]["rules"][6]["positive"] == 1


def test_splits_outlast_growth(project):
    load_verbs(project, *(BRING_UP.replace("computers", f"thing{n}") for n in range(30)))
    before = unzipped(release(project, "v1").path)
    for n in range(5):
        project.load("treebank", f"(S (NP (PRP We)) (VP (VBD saw) (NP (CD {n}))))", f"more{n}.mrg")
    after = unzipped(release(project, "v2").path)
    assert all(before[f"{s}.jsonl"] and after[f"{s}.jsonl"].startswith(before[f"{s}.jsonl"]) for s in SPLITS)


def test_a_job_delivered_twice_makes_one_release_and_a_rival_of_the_same_name_fails(project):
    load_verbs(project, BRING_UP)
    first, second = (request_release(corpus=project.corpus, name="v1", here=True) for _ in range(2))
    assert freeze(Run(finish(first)), "v1") == first.message
    assert (finish(second).state, Release.objects.count()) == (Job.FAILED, 1)
    assert "never changes" in second.message


def test_rest_makes_lists_and_serves_a_release_that_never_changes(project):
    admin = project.member("admin", "admin")
    assert "nothing to release" in admin.post(API, {"name": "v1"}).json()["detail"]
    load_verbs(project, COME_BACK)
    assert [admin.post(API, {"name": name}).status_code for name in ("../v1", "a b", "", "v1")] == [400, 400, 400, 202]
    project.work()
    assert admin.post(API, {"name": "v1"}).status_code == 409
    admin.answer(item := admin.lease()[0], item["options"])

    (listed,), shown = admin.get(API).json(), admin.get(f"{API}v1/").json()
    for address, key in (("full", "sha256"), ("standoff", "standoff_sha256")):
        assert hashlib.sha256(body(admin.get(f"{API}v1/{address}/"))).hexdigest() == listed[key]
    for file in shown["files"]:
        assert hashlib.sha256(body(admin.get(f"{API}v1/files/{file['name']}"))).hexdigest() == file["sha256"]
    assert records(unzipped(io.BytesIO(body(admin.get(f"{API}v1/full/"))))["corpus.jsonl"])[0]["spans"] == []
    assert {admin.get(API + path).status_code for path in ("v2/", "v1/files/x", "v1/diff/v2/")} == {404}
    assert {call(f"{API}v1/").status_code for call in (admin.put, admin.patch, admin.delete)} == {405}

    Release.objects.get().path.unlink()
    for path in ("v1/full/", "v1/files/corpus.jsonl", "v1/diff/v1/"):
        assert "missing or damaged" in admin.get(API + path).json()["detail"]


@pytest.mark.parametrize("role", ["annotator", "reviewer"])
def test_only_admins_reach_releases_and_raw_labels(project, role):
    load_verbs(project, BRING_UP)
    release(project, "v1")
    member = project.member("kim", role)
    paths = [root + path for root in (API, PAGES) for path in ("", "v1/", "v1/diff/v1/")]
    paths += [f"{API}v1/{path}" for path in ("full/", "standoff/", "files/card.json")]
    assert {member.get(path).status_code for path in [*paths, "/api/corpora/test/export/labels/"]} == {403}
    assert member.post(API, {"name": "v2"}).status_code == member.submit(PAGES, name="v2").status_code == 403


def test_a_files_name_stays_text_on_the_cards_page(project):
    project.load("tweets", "hello there\n", "<b>|*x*[a](b).txt")
    release(project, "v1")
    page = project.member("admin", "admin").get(f"{PAGES}v1/").text
    assert "<td>&lt;b&gt;|*x*[a](b).txt</td>" in page


def test_raw_labels_keep_removed_people_and_mark_what_was_undone(project):
    load_verbs(project, COME_BACK)
    project.configure(votes=2)
    ann, bob, admin = project.member("ann"), project.member("bob"), project.member("admin", "admin")
    (item,) = ann.lease()
    assert ann.send(item, undo=ann.answer(item)).status_code == 201
    ann.answer(item, item["options"], seconds=2)
    bob.answer(bob.lease()[0])
    assert admin.delete(f"/api/corpora/test/members/{bob.user.memberships.get().id}/").status_code == 204

    address = "/api/corpora/test/export/labels/"
    rows = records(body(admin.get(address)).decode())
    assert [(row["annotator"], [s["tokens"] for s in row["spans"]], row["undone"]) for row in rows] == [
        ("ann", [], True),
        ("ann", [[1, 2]], False),
        ("bob", [], False),
    ]
    assert (rows[1]["sentence"], rows[1]["tokens"], rows[1]["seconds"]) == (0, ["They", "come", "back"], 2)
    assert records(body(admin.get(f"{address}?annotator=bob")).decode()) == rows[2:]
    assert admin.get(f"{address}?annotator=nobody").status_code == 400


def test_a_half_deleted_source_stops_a_release(project):
    load_verbs(project, BRING_UP)
    job = request_release(corpus=project.corpus, name="v1", here=True)
    project.corpus.sources.update(leaving=True)
    assert "verbs.conllx is only partly deleted" in finish(job).message
    assert not Release.objects.exists()
