"""Jobs that fail, die, wait or arrive twice."""

import time

import redis
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.jobs.runner import Run
from annotator.services.importing import ImportOptions, import_files, keep_uploads, request_import
from tests.support.jobs import column, enqueue, let_go, reaches, starts
from tests.support.servers import wait_for


def test_an_upload_is_kept_until_its_job_cannot_run_again(project):
    (upload,) = keep_uploads([SimpleUploadedFile("tweets.txt", b"c u soon\n")])
    job = request_import(corpus=project.corpus, paths=[upload], options=ImportOptions("tweets"))
    import_files(Run(job), **job.arguments)  # as if its worker was killed just before it said "done"
    project.work()
    assert (len(project.records()), upload.exists()) == (1, False)


def test_a_failed_job_says_why_and_can_be_retried(site):
    site.serve()
    (job_id,) = enqueue(site, "fails")
    admin = site.client("ana", "test", "admin")
    reaches(site, job_id, "failed")
    assert "no luck" in admin.get(f"jobs/{job_id}/").json()["message"]
    assert admin.finish(admin.post(f"jobs/{job_id}/retry/"))["state"] == "failed"
    let_go(site)
    assert admin.finish(admin.post(f"jobs/{job_id}/retry/"))["message"] == "Through."
    assert column(site, job_id, "attempt") == 3


def test_a_job_that_kills_its_worker_is_stopped_and_takes_no_other_with_it(site):
    site.serve()
    deadly, innocent = enqueue(site, "dies", "gated")
    reaches(site, deadly, "failed")
    assert "5 times" in column(site, deadly, "message")
    let_go(site)
    reaches(site, innocent, "done")


def test_a_lane_keeps_its_order_and_waiting_jobs_send_no_more_messages(site):
    site.serve()
    ids = enqueue(site, *(("gated", title, "text") for title in "abc"), *(("gated", title, None) for title in "xyz"))
    wait_for(lambda: len(starts(site)) == 3)
    if site.redis:
        with redis.Redis.from_url(site.redis.url) as broker:
            time.sleep(0.5)
            waiting = broker.llen("goldsift")
            time.sleep(1.5)
            assert 0 < broker.llen("goldsift") == waiting
    let_go(site)
    for job_id in ids:
        reaches(site, job_id, "done")
    assert sorted(starts(site)) == [*"abcxyz"]
    assert [title for title in starts(site) if title in "abc"] == [*"abc"]


def test_a_message_delivered_again_runs_nothing(site):
    """With Redis the copies go through the broker. The embedded one is private, so there the task is called."""
    site.serve()
    (job_id,) = enqueue(site, "gated")
    deliver = "run_job_task.delay" if site.redis else "run_job_task"
    script = f"from annotator.site.celery import run_job_task\nfor _ in range(5): {deliver}({job_id})"
    reaches(site, job_id, "running")
    site.run("shell", "--command", script)
    let_go(site)
    reaches(site, job_id, "done")
    site.run("shell", "--command", script)
    reaches(site, *enqueue(site, "fails"), "done")  # It was behind the copies.
    assert starts(site) == ["gated"]


def test_a_second_worker_shares_a_job_and_may_die_in_it(site):
    site.serve()
    second = site.start("worker")
    wait_for(lambda: site.health().json()["workers"] == 2)
    (job_id,) = enqueue(site, "shares")
    running = "SELECT owner FROM annotator_job WHERE parent_id IS NOT NULL AND state = 'running'"
    wait_for(lambda: len(set(site.sql(running))) == 2)
    second.kill()
    let_go(site)
    reaches(site, job_id, "done")
    assert site.sql("SELECT count(*) FROM annotator_job") == [(1,)]


def test_a_job_on_another_machine_is_taken_over_only_once_its_lease_is_out(site):
    site.run("configure", "test")
    held, lost = enqueue(site, "gated", "gated")
    for job_id, year in ((held, 2999), (lost, 2000)):
        lease = f"owner = 'elsewhere:1:a', lease_until = '{year}-01-01 00:00:00'"
        site.sql(f"UPDATE annotator_job SET state = 'running', {lease} WHERE id = {job_id}")
    let_go(site)
    site.start("worker")
    reaches(site, lost, "done")
    assert column(site, held, "state") == "running"
