"""Jobs that behave badly, or take as long as a test wants. Workers import this by name."""

import os
import signal
import time
from pathlib import Path


def gated(run, folder):
    """Notes each start in `starts`, and ends once there is a file `go`."""
    with (Path(folder) / "starts").open("a") as starts:
        starts.write(f"{run.job.title}\n")
    while not (Path(folder) / "go").exists():
        time.sleep(0.05)
    return "Through."


def fails(run, folder):
    if not (Path(folder) / "go").exists():
        raise ZeroDivisionError("no luck")
    return "Through."


def dies(run, folder):
    time.sleep(0.3)  # Long enough for the jobs behind it to start.
    os.kill(os.getpid(), signal.SIGKILL)


def shares(run, folder):
    run.share(gated, [{"folder": folder}] * 3, "part")
