"""Deleting a file or a corpus. The `project` fixture checks the tallies afterwards."""

import time

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.errors import Conflict
from annotator.jobs.runner import finish, retry, run_job
from annotator.models import Job, Label
from annotator.services import deleting, sentences
from annotator.services.exporting import export_corpus
from annotator.services.importing import keep_uploads
from tests.faults import inputs
from tests.faults.people import Team
from tests.support.browser import admin_page
from tests.support.project import Project
from tests.support.samples import BRING_UP, CATCH_UP, COME_BACK, GO_OVER, LEXICON, treebank

API = "/api/corpora/test"
FILES = {
    "a.conllx": treebank(BRING_UP, COME_BACK),
    "b.conllx": treebank(CATCH_UP, COME_BACK, GO_OVER, BRING_UP, CATCH_UP),
    "c.conllx": treebank(GO_OVER, CATCH_UP, BRING_UP),
}


def fill(project, *names):
    """Import the files and answer every question."""
    project.load("lexicon", LEXICON)
    for name in names:
        project.load("treebank", FILES[name], name)
    admin = project.member("ana", "admin")
    for item in admin.lease(count=50):
        admin.answer(item, item["options"][:1])
    return admin


def address(admin, name):
    (source,) = [source for source in admin.get(f"{API}/sources/").json() if source["name"] == name]
    return f"{API}/sources/{source['id']}/deletion/"


def row_counts():
    return {model: model.objects.count() for model in apps.get_models() if model._meta.app_label in ("annotator", "ml")}


@pytest.fixture
def admin(project, monkeypatch):
    monkeypatch.setattr(sentences, "BATCH", 2)
    return fill(project, *FILES)


def test_a_corpus_ends_as_if_it_never_had_the_file_and_can_take_it_again(project, admin, tmp_path):
    told, labels = admin.get(address(admin, "b.conllx")).json(), Label.objects.count()
    assert admin.post(address(admin, "b.conllx"), {"confirm": "b.conllx"}).status_code == 202
    project.work()
    assert (told["sentences"], told["labels"]) == (5, labels - Label.objects.count())
    assert f"{told['labels']} labels" in told["warning"]

    fill(twin := Project(tmp_path, "twin"), "a.conllx", "c.conllx")
    for again in (False, True):
        for each in (project, twin) * again:
            assert "Imported 5 sentences" in each.load("treebank", FILES["b.conllx"], "b.conllx").message
        for format_name in ("jsonl", "instances", "lexicon"):
            assert project.export(format_name) == twin.export(format_name)
        project.check_tallies()


def test_deleting_needs_the_name_and_an_admin_of_that_corpus(project, admin, tmp_path):
    before, outsider = project.records(), Project(tmp_path, "other").member("oz", "admin")
    source_id = project.corpus.sources.get(name="a.conllx").id
    for path, name in ((f"sources/{source_id}/", "a.conllx"), ("", "test")):
        for wrong in ({}, {"confirm": "yes"}, {"confirm": name.upper()}):
            assert admin.post(f"{API}/{path}deletion/", wrong).status_code == 400
            assert admin.submit(f"/c/test/{path}delete/", **wrong).status_code == 302
            assert "Nothing was deleted" in admin.get(f"/c/test/{path}delete/").text
        for person, status in ((project.member("rev", "reviewer"), 403), (outsider, 404)):
            assert person.post(f"{API}/{path}deletion/", {"confirm": name}).status_code == status
            assert person.submit(f"/c/test/{path}delete/", confirm=name).status_code == status
    assert (
        outsider.post(f"/api/corpora/other/sources/{source_id}/deletion/", {"confirm": "a.conllx"}).status_code == 404
    )
    project.work()
    assert project.records() == before


@pytest.mark.parametrize("step", ["_delete_sentences", "update_rows"])
def test_a_deletion_that_is_cut_off_shows_no_gaps_and_can_be_finished(project, admin, monkeypatch, step):
    before, real, calls = project.records(), getattr(deleting, step), []

    def fail_once(*arguments):
        real(*arguments)
        calls.append(arguments)
        if len(calls) == 2:
            raise OSError("no luck")

    monkeypatch.setattr(deleting, step, fail_once)
    job = finish(Job.objects.get(id=admin.post(address(admin, "b.conllx"), {"confirm": "b.conllx"}).json()["id"]))
    assert job.state == Job.FAILED
    project.check_tallies()
    for path in ("export/jsonl/", "export/cupt/", "sentences/3/"):
        refusal = admin.get(f"{API}/{path}")
        assert (refusal.status_code, "b.conllx is being deleted" in refusal.text) == (409, True)
    retry(job)
    project.work()
    assert project.records() == before[:2] + before[7:]


def test_what_began_before_a_deletion_is_refused_rather_than_misplaced(project, admin):
    export = export_corpus(project.corpus, "jsonl").text
    next(export)
    seen = admin.get(f"{API}/sentences/0/").json()["versions"]["phrasal_verbs"]
    item = project.corpus.items.filter(sentence__source__name="a.conllx").first()
    for name in ("a.conllx", "b.conllx"):
        admin.post(address(admin, name), {"confirm": name})
    project.work()

    with pytest.raises(Conflict):
        list(export)
    assert admin.send({"id": item.id}, spans=[]).status_code == 404

    def rule(version):
        ruling = {"position": 0, "version": version, "options": [], "spans": []}
        return admin.post(f"{API}/rulings/", {"layer": "phrasal_verbs", "rulings": [ruling]}).status_code

    assert rule(seen) == 409
    assert rule(admin.get(f"{API}/sentences/0/").json()["versions"]["phrasal_verbs"]) == 201


def test_a_tweet_that_shared_a_deleted_question_is_asked_about_itself(project):
    project.load("tweets", "c u soon\nthx m8\n", "first.txt")
    project.load("tweets", "thx m8\nc u soon\n", "second.txt")
    admin = project.member("ana", "admin")
    admin.answer(admin.lease("nonstandard", 1)[0], [{"tokens": [1], "tag": "ill-OOV"}])
    assert project.spans(3, "nonstandard") == [([1], "human")]
    admin.post(address(admin, "first.txt"), {"confirm": "first.txt"})
    project.work()
    assert [record["undecided"] for record in project.records()] == [["nonstandard", "entities"]] * 2
    assert sorted(item["sentence"]["position"] for item in admin.lease("nonstandard")) == [0, 1]


def test_adaptive_routing_goes_on_without_the_file(demo):
    demo.configure(routing="adaptive")
    admin = demo.member("ana", "admin")
    demo.load("treebank", FILES["b.conllx"], "b.conllx")
    admin.answer(admin.lease(queue="spot_checks")[0])
    admin.post(address(admin, "treebank.conllu"), {"confirm": "treebank.conllu"})
    demo.work()
    records = demo.records()
    assert len(records) == 175
    items = admin.lease() + admin.lease("entities")
    assert items and all(
        records[item["sentence"]["position"]]["tokens"] == item["sentence"]["tokens"] for item in items
    )
    assert admin.get("/c/test/").status_code == 200


def test_a_deleted_corpus_leaves_no_row_or_file_and_spares_the_others(demo, tmp_path):
    kept, counts = demo.records(), row_counts()
    doomed = Project(tmp_path, "doomed")
    admin = fill(doomed, *FILES)
    doomed.load("tweets", settings.FIXTURES / "demo/tweets.jsonl")
    admin.answer(admin.lease(queue="spot_checks")[0])
    admin.post("/api/corpora/doomed/train/", {"layer": "nonstandard"})
    doomed.work()
    (upload,) = keep_uploads([SimpleUploadedFile("broken.conllu", b"1\tcut short\n")])
    assert doomed.attempt("treebank", upload).state == Job.FAILED
    folders = [settings.HOME / name / str(doomed.corpus.id) for name in ("models", "releases")]
    folders[1].mkdir(parents=True, exist_ok=True)
    assert all(path.exists() for path in (upload, *folders))
    demo.configure(nsw_from="doomed")

    job_id = admin.post("/api/corpora/doomed/deletion/", {"confirm": "doomed"}).json()["id"]
    run_job(job_id)
    assert admin.get(f"/api/jobs/{job_id}/").status_code == 404
    assert (row_counts(), demo.records(), demo.corpus.settings.nsw_from) == (counts, kept, "")
    assert not any(path.exists() for path in (upload, *folders))


def test_the_command_says_what_would_go_and_waits_for_the_name(site, tmp_path):
    site.run("import_treebank", "test", *(inputs.treebank(tmp_path / f"{name}.conllu", 20) for name in "ab"))
    asked = site.attempt("delete", "test", "--source", "a.conllu")
    assert (asked.returncode, "20 sentences and 0 labels" in asked.stderr) == (1, True)
    site.run("delete", "test", "--source", "a.conllu", "--confirm", "a.conllu")
    assert site.sql("SELECT count(*), min(position) FROM annotator_sentence") == [(20, 0)]


def test_people_work_on_while_another_corpus_is_deleted(site, tmp_path):
    site.run("configure", "kept", "scheme=parseme", "auto_train=false")
    for name, size in (("kept", 4000), ("doomed", 6000)):
        site.run("import_treebank", name, inputs.treebank(tmp_path / f"{name}.conllu", size))
    team, saved = Team(site.serve(), "kept", 2), set()
    counts = "SELECT (SELECT count(*) FROM annotator_sentence), count(*) FROM annotator_label"
    with team.working(pause=0.02):
        team.saves(1)
        command = site.start("delete", "doomed", "--confirm", "doomed")
        while command.poll() is None:
            ((left, labels),) = site.sql(counts)
            saved |= {labels} if 4000 < left < 10_000 else set()
            time.sleep(0.01)
    assert (command.returncode, site.sql("SELECT name FROM annotator_corpus")) == (0, [("kept",)])
    assert len(saved) > 1, "no label was stored between the batches"
    assert not team.outages
    team.audit()


def test_the_pages_follow_a_deletion_to_its_end(site, browser):
    page = admin_page(browser, site.serve("--demo"))
    page.goto("/c/demo/import/")
    page.get_by_role("link", name="Delete tweets.jsonl").click()
    page.get_by_label("To go ahead").fill("tweets.jsonl")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("link", name="Delete treebank.conllu").wait_for()
    page.get_by_role("link", name="Delete tweets.jsonl").wait_for(state="detached")
    page.goto("/c/demo/settings/")
    page.get_by_role("link", name="Delete this corpus").click()
    page.get_by_label("To go ahead").fill("demo")
    page.get_by_role("button", name="Delete").click()
    page.get_by_text("There is no corpus yet").wait_for()
    assert not page.faults
