"""`serve`, `worker` and the `goldsift` command, as real processes."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from datetime import timedelta

import pytest
import requests
import yaml
from django.conf import settings
from django.utils import timezone

from annotator.jobs.runner import enqueue as enqueue_here
from annotator.jobs.tidying import tidy
from annotator.models import Job
from tests.support.jobs import column, enqueue, let_go, reaches, starts
from tests.support.servers import program, wait_for
from tests.support.site import is_running


def test_the_demo_is_there_once_the_site_is_healthy(site):
    site.serve("--demo")
    assert site.sql("SELECT kind FROM annotator_source WHERE ready ORDER BY id") == [("treebank",), ("tweets",)]
    assert "Create the admin" in requests.get(site.setup_link()).text
    assert len(site.log.read_text().splitlines()) == 2

    second = site.attempt("serve", "--port", site.port)
    assert (second.returncode, f"Port {site.port} is in use" in second.stderr) == (1, True)
    assert requests.get(site.setup_link()).ok


def test_however_the_server_ends_its_worker_goes_too_and_the_job_waits(site):
    site.run("configure", "test")
    (job_id,) = enqueue(site, "gated")
    for number, how in enumerate([signal.SIGINT, signal.SIGTERM, signal.SIGKILL], 1):
        site.serve()
        worker = site.worker()
        wait_for(lambda: len(starts(site)) == number)  # noqa: B023
        site.server.send_signal(how)
        if how == signal.SIGINT:  # A terminal sends it to both.
            worker.send_signal(how)
        assert site.server.wait(30) == (-how if how == signal.SIGKILL else 0)
        wait_for(lambda: not is_running(worker), seconds=20 * (how == signal.SIGKILL))  # noqa: B023
        assert (column(site, job_id, "state"), column(site, job_id, "failures")) == ("queued", 0)
        assert "Traceback" not in site.log.read_text()
    assert site.attempt("worker", "--check").returncode == 1


def test_a_worker_that_is_told_to_stop_over_and_over_hands_its_job_back(site):
    site.run("configure", "test")
    (job_id,) = enqueue(site, "gated")
    worker = site.start("worker")
    reaches(site, job_id, "running")
    deadline = time.monotonic() + 30
    while worker.poll() is None and time.monotonic() < deadline:
        worker.send_signal(signal.SIGINT)
        worker.send_signal(signal.SIGTERM)
    assert (worker.returncode, column(site, job_id, "state"), column(site, job_id, "failures")) == (0, "queued", 0)


def test_a_dead_worker_is_reported_and_replaced(site):
    site.serve()
    (job_id,) = enqueue(site, "gated")
    reaches(site, job_id, "running")
    site.server.send_signal(signal.SIGSTOP)  # so that it cannot start another before it is asked
    (worker := site.worker()).kill()
    wait_for(lambda: not is_running(worker))
    assert site.attempt("worker", "--check").returncode == 1
    site.server.send_signal(signal.SIGCONT)
    assert site.health().json() == {"database": True, "broker": True, "workers": 0}
    let_go(site)
    reaches(site, job_id, "done")
    assert site.health().json()["workers"] == 1
    assert site.run("worker", "--check") == ""


def test_the_containers_commands_and_health_checks_work_on_real_servers(site):
    if not site.postgres:
        pytest.skip("this runs with --postgres")
    services = yaml.safe_load((settings.ROOT / "docker-compose.yml").read_text())["services"]
    probe, serve = map(json.loads, re.findall(r"CMD (\[.*)", (settings.ROOT / "Dockerfile").read_text()))
    check = {name: service["healthcheck"]["test"][1:] for name, service in services.items() if name != "web"}
    for (name, *words), port in ((check["postgres"], site.postgres.port), (check["redis"], site.redis.port)):
        subprocess.run([program(name), "-p", str(port), *words], check=True)

    site.start(*services["worker"]["command"][1:])
    wait_for(lambda: site.attempt(*check["worker"][1:]).returncode == 0)
    assert serve[:2] == ["goldsift", "serve"]
    site.serve(*serve[2:])
    healthy = [sys.executable, *(word.replace("8000", str(site.port)) for word in probe[1:])]
    assert subprocess.call(healthy) == 0
    site.redis.stop()
    assert subprocess.call(healthy) == 1


def test_other_host_names_work_or_say_what_to_set(site):
    site.env["GOLDSIFT_HOSTS"] = "lab.example.org, corpus.example.org"
    site.serve("--host", "0.0.0.0")

    def visit(name):
        return requests.get(f"{site.url}/sign-in/", headers={"Host": name})

    assert visit(f"{socket.gethostname()}:{site.port}").ok
    assert visit("corpus.example.org").ok
    assert (visit("other.example.org").status_code, "GOLDSIFT_HOSTS" in visit("other.example.org").text) == (400, True)
    assert "Traceback" not in site.log.read_text()


@pytest.mark.parametrize(
    "variable, value",
    [("GOLDSIFT_URL", "corpus.example.org"), ("DATABASE_URL", "mysql://db/goldsift"), ("GOLDSIFT_HOME", __file__)],
)
def test_a_mistake_in_the_environment_is_named(site, variable, value):
    site.env[variable] = value
    done = site.attempt("status", "test")
    assert (done.returncode, variable in done.stderr, done.stderr.count("\n")) == (1, True, 1)


def test_help_lists_goldsifts_commands_alone(site):
    text = site.run("--help")
    assert "  serve  " in text and "Run the web server" in text and "  train  " in text
    assert "runserver" not in text and "createsuperuser" not in text


def test_the_jobs_page_shows_failures_and_retries_them(project):
    failed = project.attempt("treebank", "1\tcut short\n", "<b>.conllu")
    admin = project.member("ana", "admin")
    page = admin.get("/c/test/jobs/").text
    assert "No worker is running" in page and "Import &lt;b&gt;.conllu" in page and "line 1" in page

    address = f"/c/test/jobs/{failed.id}/retry/"
    assert project.member("bo", "reviewer").submit(address).status_code == 403
    admin.submit(address)
    assert Job.objects.get().state == Job.QUEUED
    assert "this job has not started" in admin.get("/c/test/jobs/").text
    admin.submit(address)
    assert "Only a job that failed" in admin.get("/c/test/jobs/").text


def test_old_jobs_and_uploads_are_cleared_away(project):
    def upload_of(state, days):
        (folder := settings.HOME / "uploads" / f"{state}-{days}-days").mkdir()
        os.utime(folder, (time.time() - days * 86400,) * 2)
        if state != "stray":
            job = enqueue_here("import", project.corpus, folder.name, {"paths": [str(folder / "a.txt")]})
            finished = None if state == Job.QUEUED else timezone.now() - timedelta(days=days)
            Job.objects.filter(id=job.id).update(state=state, finished=finished)
        return folder

    ages = [("done", 50), ("done", 40), ("failed", 40), ("failed", 8), ("failed", 6), ("queued", 40)]
    folders = [upload_of(state, days) for state, days in [*ages, ("stray", 2), ("stray", 0)]]
    tidy()
    assert [folder.name for folder in folders if folder.exists()] == ["failed-6-days", "queued-40-days", "stray-0-days"]
    titles = Job.objects.order_by("id").values_list("title", flat=True)
    assert list(titles) == ["done-40-days", "failed-8-days", "failed-6-days", "queued-40-days"]
