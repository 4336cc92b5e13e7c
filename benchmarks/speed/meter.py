"""Timing commands, calls and pages from outside, as users meet them."""

import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from statistics import mean, median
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

    def add(self, row: str, value: str) -> None:
        self.cells[row][self.columns[-1]] = value
        print(f"{self.columns[-1]}, {row}: {value}", flush=True)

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
        time.sleep(0.01)
    taken = time.perf_counter() - start
    assert process.returncode == 0, process.stderr.read()
    return f"{shown(taken)}, {peak / 2**20:.0f} MB"


def fetch(session: requests.Session, address: str, times: int = 7) -> str:
    """The median time to the last byte."""

    def get() -> None:
        with session.get(address, stream=True) as response:
            response.raise_for_status()
            for _ in response.iter_content(2**20):
                pass

    return shown(median(seconds(get) for _ in range(times)))


def job(client: Client, method: str, path: str, **options: Any) -> str:
    """From the call until the job is done."""
    start = time.perf_counter()
    over = client.finish(client.request(method, f"corpora/{client.corpus}/{path}", **options))
    assert over["state"] == "done", over
    return shown(time.perf_counter() - start)


def cycle(client: Client, layer: str, rounds: int = 20, **more: str) -> str:
    """The mean time to save a label and have the next item, which come ten at a time."""
    times: list[float] = []
    for number in range(rounds + 1):
        start = time.perf_counter()
        for item in (items := client.lease(layer, **more)):
            client.answer(item, item["suggestion"] or item["options"][:1]).raise_for_status()
        if items and (number or len(items) < 10):  # The first round loads dictionaries.
            times += [(time.perf_counter() - start) / len(items)] * len(items)
    return shown(mean(times)) if times else ""


def signed_in(site: Site, corpus: str) -> requests.Session:
    """A browser's session, as an admin of the corpus."""
    link = site.url + re.findall(r"/join/\S+", site.run("add_user", "reader", "--corpus", corpus, "--role", "admin"))[0]
    session = requests.Session()
    session.trust_env = False
    fields = dict.fromkeys(re.findall(r'type="password" name="(\w+)"', session.get(link).text), PASSWORD)
    session.post(link, fields | {"csrfmiddlewaretoken": session.cookies["csrftoken"]})
    assert "sessionid" in session.cookies
    return session
