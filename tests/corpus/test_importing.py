import csv
import io
import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Instance, Job, Sentence, Source
from annotator.services.sentences import BATCH
from tests.support.project import Project
from tests.support.samples import BRING_UP, COME_BACK, GO_OVER, load_verbs, treebank

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize("case", json.loads((CASES / "expected.json").read_text()), ids=lambda case: case["file"])
def test_sample_files_go_through_the_database_unharmed(project, case):
    project.load("lexicon", "zip along\n")
    job = project.attempt(case["kind"], CASES / case["file"], encoding=case.get("encoding", "utf-8"))
    records = project.records()
    found = {
        "sentences": [record["tokens"] for record in records],
        "texts": [record["text"] for record in records],
        "ids": [record["id"] for record in records],
        "entries": [row["phrase"] for row in csv.DictReader(io.StringIO(project.export("lexicon")))][1:],
        "phrasal_verbs": [[n, span["tokens"]] for n, record in enumerate(records) for span in record["spans"]],
    }
    if "refused" in case:
        assert f"{case['file']}, line {case['refused']['line']}:" in job.message
        assert (job.state, records, found["entries"]) == (Job.FAILED, [], [])
    else:
        assert job.state == Job.DONE, job.message
        assert {key: found[key] for key in found if key in case} == {key: case[key] for key in found if key in case}


def test_the_same_file_twice_adds_nothing(project):
    load_verbs(project, BRING_UP)
    job = project.load("treebank", treebank(BRING_UP), "renamed.conllx")
    assert (len(project.records()), "already has" in job.message) == (1, True)


def test_a_file_that_breaks_late_leaves_nothing_and_its_neighbours_go_in(project, tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    (folder / "a.conllx").write_text(treebank(*[COME_BACK] * (BATCH + 1)) + "1\tbroken\n")
    (folder / "b.conllx").write_text(treebank(BRING_UP))
    job = project.attempt("treebank", folder)
    assert f"files/a.conllx, line {4 * (BATCH + 1) + 1}" in job.message
    assert job.state == Job.FAILED
    assert (Source.objects.count(), Sentence.objects.count(), Instance.objects.count()) == (1, 1, 1)
    assert project.spans(0) == [([1, 4], "rule")]


def test_only_a_corpus_without_candidates_gets_the_bundled_lexicon(project, tmp_path):
    load_verbs(project, GO_OVER, lexicon="bring up\n")
    bare = Project(tmp_path, "bare")
    bare.load("treebank", treebank(GO_OVER))
    assert (project.spans(0), bare.spans(0)) == ([], [([1, 2], "rule")])
    assert bare.corpus.candidates.count() > 1500


def test_labels_become_decisions_and_add_their_candidates(project):
    unlabelled = "We/PRP/2/nsubj use/VBP/0/root it/PRP/2/dobj up/RP/2/prt"
    load_verbs(project, unlabelled, lexicon="check in\n")
    project.load("treebank", CASES / "tb09_shared_verb.cupt")
    assert [project.spans(n) for n in range(3)] == [
        [([1, 3], "rule")],
        [([1, 2], "imported"), ([1, 4], "imported")],
        [([2, 4], "imported")],
    ]
    assert project.records()[2]["spans"][0]["tag"] == "VPC.semi"


def test_labels_can_be_ignored(project):
    project.load("treebank", CASES / "tb10_fewer_columns.cupt", ignore_labels=True)
    assert project.spans(0) == [([2, 3], "rule")]


def test_an_upload_waits_for_a_worker_and_says_so(project):
    admin = project.member("admin", "admin")
    upload = SimpleUploadedFile("tweets.txt", "café au lait\n".encode("cp1252"))
    job = admin.submit("/api/corpora/test/imports/", kind="tweets", files=[upload], encoding="cp1252").json()
    assert (job["state"], "No worker is running" in job["message"]) == ("queued", True)
    project.work()
    assert admin.get(f"/api/jobs/{job['id']}/").json()["state"] == "done"
    assert project.records()[0]["text"] == "café au lait"
