"""The Celery app. Without Redis its broker lives in the worker's memory, and the worker feeds it from the Job table."""

import logging

from celery import Celery
from django.conf import settings
from django.db import connection
from kombu.exceptions import OperationalError

log = logging.getLogger(__name__)

# Celery's Django fix-up would load every page into the worker, and put the current folder on the import path.
app = Celery("goldsift", broker=settings.REDIS_URL or "memory://localhost", fixups=[])
app.set_default()
app.conf.update(
    task_default_queue="goldsift",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:  # A worker takes no more messages than it has free threads for.
    app.conf.update(
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2},
    )
else:
    app.conf.update(worker_prefetch_multiplier=0, broker_transport_options={"polling_interval": 0.05})


@app.task(name="goldsift.run_job")
def run_job_task(job_id: int) -> None:
    from annotator.jobs.order import startable
    from annotator.jobs.runner import run_job

    try:
        if job_id in startable():
            run_job(job_id)
    except Exception:
        log.exception("Job %s was cut off", job_id)
    finally:
        connection.close()


def send(job_id: int) -> bool:
    try:
        run_job_task.delay(job_id)
    except OperationalError as error:
        log.warning("Redis did not take job %s, which will be sent again: %s", job_id, error)
        return False
    return True
