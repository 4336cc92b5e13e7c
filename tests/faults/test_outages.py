"""Redis and PostgreSQL restart, and the disk fills."""

import psutil
import pytest

from tests.faults.inputs import treebank, upload
from tests.faults.people import Team
from tests.support.jobs import enqueue, let_go, reaches
from tests.support.servers import wait_for


@pytest.fixture
def servers(site):
    if not site.postgres:
        pytest.skip("this runs with --postgres")
    return site


def staffed(site, tmp_path):
    site.run("configure", "test", "scheme=parseme", "auto_train=false")
    site.run("import_treebank", "test", treebank(tmp_path / "first.conllu", 1500))
    site.serve()
    return Team(site, "test", 3), site.client("ana", "test", "admin")


def test_without_redis_labels_are_saved_and_jobs_wait(servers, tmp_path):
    team, admin = staffed(site := servers, tmp_path)
    site.redis.stop()
    assert site.health().status_code == 503
    assert site.health().json() == {"database": True, "broker": False, "workers": 1}
    started = upload(admin, treebank(tmp_path / "second.conllu", 100))
    wait_for(lambda: "Redis does not answer" in admin.get(f"jobs/{started.json()['id']}/").json()["message"])
    with team.working():
        team.saves(10)
    site.redis.start()
    assert admin.finish(started)["state"] == "done"
    assert site.health().ok
    assert not team.outages
    team.audit()


def test_work_resumes_after_postgresql_restarts(servers, tmp_path):
    team, admin = staffed(site := servers, tmp_path)
    (waiting,) = enqueue(site, "gated")
    with team.working(pause=0.05):
        team.saves(10)
        started = upload(admin, treebank(tmp_path / "second.conllu", 3000))
        wait_for(lambda: len(site.sql("SELECT 1 FROM annotator_sentence")) > 1500)
        site.postgres.stop()
        try:
            let_go(site)  # This job ends while it cannot say so.
            assert site.health().json()["database"] is False
            refusal = admin.get("corpora/")
        finally:
            site.postgres.start()
        assert all(admin.get("corpora/").ok for _ in range(20)), "a thread kept its dead connection"
        team.saves(10)
    assert refusal.status_code == 503
    assert "database is down" in refusal.json()["detail"]
    assert admin.finish(started)["state"] == "done"
    reaches(site, waiting, "done")
    assert len(site.records("test")) == 4500 == len(site.sql("SELECT 1 FROM annotator_sentence"))
    assert "Traceback" not in site.log.read_text()
    team.audit()


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="this system cannot limit a running process")
def test_a_full_disk_gives_clear_answers_and_loses_nothing(site, tmp_path):
    """No file may grow past a limit. PostgreSQL has its own disk, so there only uploads meet it."""
    team, admin = staffed(site, tmp_path)
    second = treebank(tmp_path / "second.conllu", 3000)

    def limit(process, size):
        process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    server, worker = psutil.Process(site.server.pid), site.worker()
    limit(server, 100_000)
    refusal = upload(admin, treebank(tmp_path / "small.conllu", 500))
    assert (refusal.status_code, "disk is full" in refusal.text) == (503, True)
    with team.working():
        if not site.postgres:
            wait_for(lambda: team.outages)
            assert "disk is full" in team.outages[0]
        limit(server, psutil.RLIM_INFINITY)
        team.saves(10)
    team.audit()
    if site.postgres:
        return

    started = upload(admin, second)
    wait_for(lambda: site.sql("SELECT 1 FROM annotator_source WHERE NOT ready"))
    limit(worker, 100_000)
    wait_for(lambda: "was cut off" in site.log.read_text())
    assert len(site.records("test")) == 1500
    limit(worker, psutil.RLIM_INFINITY)
    assert admin.finish(started)["state"] == "done"
    assert len(site.records("test")) == 4500 == len(site.sql("SELECT 1 FROM annotator_sentence"))
    assert site.sql("PRAGMA integrity_check") == [("ok",)]
    assert "Traceback" not in site.log.read_text()
