"""The jobs of tests/faults/tasks.py, on a real site."""

from tests.support.servers import wait_for

_ENQUEUE = """
from annotator.jobs.runner import enqueue
from annotator.services.corpora import ensure_corpus
for task, title, lane in {jobs!r}:
    print(enqueue("tests.faults.tasks." + task, ensure_corpus("test"), title, {arguments!r}, lane=lane).id)
"""


def enqueue(site, *jobs):
    """Each job is a task's name, or (task, title, lane). Returns their ids."""
    jobs = [(job, job, None) if isinstance(job, str) else job for job in jobs]
    script = _ENQUEUE.format(jobs=jobs, arguments={"folder": str(site.home)})
    return [int(line) for line in site.run("shell", "--no-imports", "--command", script).split()]


def starts(site):
    return (site.home / "starts").read_text().splitlines() if (site.home / "starts").exists() else []


def let_go(site):
    (site.home / "go").touch()


def column(site, job_id, name):
    return site.sql(f"SELECT {name} FROM annotator_job WHERE id = {job_id}")[0][0]


def reaches(site, job_id, *states):
    """Wait until the job is in one of the states. It must not end in another."""
    ends = {*states, "done", "failed"}
    state = wait_for(lambda: (now := column(site, job_id, "state")) in ends and now, seconds=180)
    assert state in states, f"{state}: {column(site, job_id, 'message')}"
