"""The worker that `serve` keeps running beside the web server."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings

log = logging.getLogger(__name__)

RESTART_SECONDS = 0.5
STOP_SECONDS = 8


@contextmanager
def supervised_worker(demo: bool) -> Iterator[None]:
    over = threading.Event()

    def supervise(worker: subprocess.Popen[bytes]) -> None:
        while not over.wait(RESTART_SECONDS):
            if worker.poll() is not None and not over.wait(RESTART_SECONDS):  # Ctrl-C reaches the worker first.
                log.warning("The worker stopped with status %s. Starting another.", worker.returncode)
                _stop(worker)
                with suppress(OSError):  # Out of memory, perhaps. The next round tries again.
                    worker = _start()
        _stop(worker)

    supervisor = threading.Thread(target=supervise, args=[_start("--demo") if demo else _start()])
    supervisor.start()
    try:
        yield
    finally:
        over.set()
        supervisor.join()


def _start(*options: str) -> subprocess.Popen[bytes]:
    # The worker must import this copy of Goldsift, and nothing from the current folder.
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(settings.ROOT)]))
    command = [sys.executable, "-P", "-m", "annotator.cli", "worker", "--child", *options]
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | {"PYTHONPATH": path})


def _stop(worker: subprocess.Popen[bytes]) -> None:
    with worker:
        worker.terminate()
        with suppress(subprocess.TimeoutExpired):
            worker.wait(STOP_SECONDS)
        worker.kill()
