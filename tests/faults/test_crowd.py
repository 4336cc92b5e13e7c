"""Fifty people at once."""

from tests.faults.inputs import treebank, upload
from tests.faults.people import Team


def test_fifty_annotators_work_through_an_import_a_triage_and_a_training(site, tmp_path):
    site.run("configure", "test", "scheme=parseme", "votes=2", "auto_train=false")
    site.run("import_treebank", "test", treebank(tmp_path / "first.conllu", 3000))
    site.serve()
    team, admin = Team(site, "test", 50, votes=2), site.client("ana", "test", "admin")
    (lexicon := tmp_path / "lexicon.txt").write_text("meet upstairs\n")
    with team.working(pause=1):
        team.saves(150)
        started = [
            upload(admin, treebank(tmp_path / "second.conllu", 2000)),
            upload(admin, lexicon, "lexicon"),
            admin.post("corpora/test/train/", json={"layer": "phrasal_verbs"}),
        ]
        jobs = [admin.finish(response) for response in started]
        team.saves(50)
    assert [job["state"] for job in jobs] == ["done"] * 3, jobs
    assert jobs[-1]["result"], jobs[-1]["message"]
    assert site.sql("SELECT max(attempt) FROM annotator_job") == [(1,)]
    assert not team.outages
    team.audit()
