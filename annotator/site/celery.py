"""The Celery app. Without Redis its broker lives in the worker's memory, and the worker feeds it from the Job table."""

import logging

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from kombu.exceptions import OperationalError

app = Celery("goldsift", broker=settings.REDIS_URL or "memory://")
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"max_retries": 0} if settings.REDIS_URL else {"polling_interval": 0.05},
)


@app.task(name="goldsift.run_job")
def run_job_task(job_id: int) -> None:
    from annotator.jobs.runner import run_job

    close_old_connections()
    run_job(job_id)


def send(job_id: int) -> None:
    try:
        run_job_task.delay(job_id)
    except OperationalError as error:
        logging.getLogger(__name__).warning("Redis did not take job %s, which will be sent again: %s", job_id, error)
