"""Timing commands, calls and pages from outside, as users meet them."""

import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from statistics import median
from typing import Any

import psutil
import requests

from tests.support.browser import PASSWORD
from tests.support.site import Client, Site


class Table:
    """Rows of measurements, with a column for each set-up."""

    def __init__(self) -> None:
        self.cells: dict[str, dict[str, str]] = defaultdict(dict)
        self.columns: list[str] = []

    def add(self, row: str, value: str | float, column: int = -1) -> None:
        """A number counts seconds."""
        value = value if isinstance(value, str) else shown(value)
        self.cells[row][self.columns[column]] = value
        print(f"{self.columns[column]}, {row}: {value}", file=sys.stderr)

    def __str__(self) -> str:
        rows = [["", *self.columns], ["---"] * (len(self.columns) + 1)]
        rows += [[row, *(cells.get(column, "") for column in self.columns)] for row, cells in self.cells.items()]
        return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.{seconds < 0.02:d}f} ms"


def seconds(action: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def command(site: Site, *words: Any) -> str:
    """Its time, start-up included, and its peak resident memory."""
    start, peak = time.perf_counter(), 0
    process = site.start(*words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.02)
    taken = time.perf_counter() - start
    assert process.returncode == 0, process.stderr.read()
    return f"{shown(taken)}, {peak / 2**20:.0f} MB"


def fetch(session: requests.Session, address: str, times: int = 7) -> float:
    """The median time to the last byte."""

    def get() -> None:
        with session.get(address, stream=True) as response:
            response.raise_for_status()
            for _ in response.iter_content(2**20):
                pass

    return median(seconds(get) for _ in range(times))


def job(client: Client, method: str, path: str, **options: Any) -> float:
    """From the call until the job is done."""
    start = time.perf_counter()
    over = client.finish(client.request(method, f"corpora/{client.corpus}/{path}", **options))
    assert over["state"] == "done", over
    return time.perf_counter() - start


def cycle(client: Client, layer: str, rounds: int = 20, **more: str) -> float:
    """The mean time to save a label and have the next item, which come ten at a time."""
    client.lease(layer, **more)  # The first call loads dictionaries.
    start, labels = time.perf_counter(), 0
    while labels < 10 * rounds and (items := client.lease(layer, **more)):
        for item in items:
            client.answer(item, item["suggestion"] or item["options"][:1]).raise_for_status()
        labels += len(items)
    return (time.perf_counter() - start) / labels


def signed_in(site: Site, corpus: str) -> requests.Session:
    """A browser's session, as an admin of the corpus."""
    link = site.url + re.findall(r"/join/\S+", site.run("add_user", "reader", "--corpus", corpus, "--role", "admin"))[0]
    session = requests.Session()
    session.trust_env = False
    fields = dict.fromkeys(re.findall(r'type="password" name="(\w+)"', session.get(link).text), PASSWORD)
    session.post(link, fields | {"csrfmiddlewaretoken": session.cookies["csrftoken"]})
    assert "sessionid" in session.cookies
    return session
