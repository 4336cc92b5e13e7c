"""A corpus's background jobs, and the workers that run them."""

from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from annotator.errors import GoldsiftError
from annotator.jobs.leases import living_workers
from annotator.jobs.runner import retry
from annotator.jobs.tidying import KEEP_FOR_RETRY, KEEP_JOBS
from annotator.models import Job, Role
from annotator.site.health import broker_answers
from frontend.pages import Page, corpus_page

PAGE_SIZE = 30


@corpus_page(Role.ADMIN, "jobs", methods=("GET",))
def jobs(page: Page) -> HttpResponse:
    own = page.corpus.jobs.filter(parent=None).select_related("user").defer("arguments", "result")
    over = own.filter(state__in=[Job.DONE, Job.FAILED]).order_by("-finished", "-id")
    only_failed = "failed" in page.request.GET
    return page.render(
        "jobs",
        unfinished=own.filter(state__in=[Job.RUNNING, Job.QUEUED]).order_by("-state", "id"),
        page=Paginator(over.filter(state=Job.FAILED) if only_failed else over, PAGE_SIZE).get_page(
            page.request.GET.get("page")
        ),
        only_failed=only_failed,
        failed=own.filter(state=Job.FAILED).count(),
        workers=len(living_workers()),
        uses_redis=bool(settings.REDIS_URL),
        broker_answers=broker_answers(),
        job_days=KEEP_JOBS.days,
        upload_days=KEEP_FOR_RETRY.days,
    )


@corpus_page(Role.ADMIN, "jobs", methods=("POST",))
def retry_job(page: Page, job_id: int) -> HttpResponse:
    job = get_object_or_404(page.corpus.jobs, id=job_id, parent=None)
    if job.state != Job.FAILED:
        raise GoldsiftError(f"“{job.title}” is {job.state}. Only a job that failed can be tried again.")
    retry(job)
    return page.done("", "jobs")


urlpatterns = [
    path("c/<corpus:name>/jobs/", jobs, name="jobs"),
    path("c/<corpus:name>/jobs/<int:job_id>/retry/", retry_job, name="retry_job"),
]
