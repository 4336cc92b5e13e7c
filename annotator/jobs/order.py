"""Which waiting jobs a worker should start."""

from annotator.jobs.leases import process_name
from annotator.models import Job

SUSPECT_FAILURES = 2


def startable() -> list[int]:
    """Oldest first, the jobs that need nothing that a running or older job holds."""
    live = Job.objects.filter(state__in=[Job.QUEUED, Job.RUNNING]).order_by("-state", "id")
    held: set[object] = set()
    job_ids = []
    for job in live.values_list("id", "state", "owner", "corpus_id", "lane", "parent_id", "failures", named=True):
        needs: set[object] = set()
        if job.lane:
            needs.add((job.corpus_id, job.lane))
        if job.owner in ("", process_name()):  # Parts of one job gain nothing from threads of one process.
            needs.add(job.parent_id or job.id)
        if job.failures >= SUSPECT_FAILURES:  # One of these may be killing its worker, and the others with it.
            needs.add("suspects")
        if job.state == Job.QUEUED and not job.owner and not needs & held:
            job_ids.append(job.id)
        elif job.state == Job.QUEUED:
            needs.discard("suspects")
        held |= needs
    return job_ids
