"""Annotators who work through the API while things go wrong, and the audit of what they were told was saved."""

import json
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import requests

from tests.support.site import Client

_ACCOUNTS = """
from annotator.services.corpora import ensure_corpus
from annotator.services.people import add_member
from annotator.services.secrets import issue_token
for number in range({count}):
    print(issue_token(add_member(corpus=ensure_corpus({corpus!r}), name=f"person{{number}}", role="annotator"), ""))
"""


class Team:
    """Like the screen's outbox, each person sends a label again under the same key until it is acknowledged."""

    def __init__(self, site, corpus, count, votes=1):
        self.site, self.corpus, self.votes = site, corpus, votes
        tokens = site.run("shell", "--no-imports", "--command", _ACCOUNTS.format(count=count, corpus=corpus)).split()
        self.clients = [Client(site.url, token, corpus) for token in tokens]
        self.acknowledged = {}  # key -> (item, spans)
        self.outages = []  # calls that met a dead server or a 503

    @contextmanager
    def working(self, pause=0.0):
        stop = threading.Event()
        with ThreadPoolExecutor(len(self.clients)) as pool:
            self.shifts = [pool.submit(self._work, client, stop, pause) for client in self.clients]
            try:
                yield
            finally:
                stop.set()
            for shift in self.shifts:
                shift.result()

    def saves(self, count):
        """Wait for this many more labels."""
        goal, deadline = len(self.acknowledged) + count, time.monotonic() + 120
        while len(self.acknowledged) < goal:
            assert time.monotonic() < deadline, "the labels stopped coming"
            assert not any(shift.done() and not shift.result() for shift in self.shifts)
            time.sleep(0.005)

    def _work(self, client, stop, pause):
        while not stop.is_set():
            asking = {"layer": "phrasal_verbs", "count": 3}
            items = self._insist(client, f"corpora/{self.corpus}/queue/", asking).json()["items"]
            for item in items:
                key, spans = str(uuid.uuid4()), item["options"][: item["id"] % 2]
                self._insist(client, f"items/{item['id']}/labels/", {"key": key, "spans": spans})
                self.acknowledged[key] = item, spans
                stop.wait(pause)
            stop.wait(0 if items else 0.2)

    def _insist(self, client, path, body):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            try:
                response = client.post(path, json=body)
                if response.status_code != 503:
                    assert response.ok, f"{response.status_code} {response.text}"
                    return response
                self.outages.append(response.json()["detail"])
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                self.outages.append("no answer")
            time.sleep(0.2)
        raise AssertionError(f"The server stayed away: {self.outages[-1]}")

    def audit(self):
        """Each acknowledged label is stored once, no vote was given twice, and the export and counts follow."""
        stored = self.site.sql('SELECT "key", item_id, user_id FROM annotator_label')
        assert sorted(str(uuid.UUID(str(key))) for key, _, _ in stored) == sorted(self.acknowledged)
        assert len({(item_id, user_id) for _, item_id, user_id in stored}) == len(stored)
        votes = Counter(item_id for _, item_id, _ in stored)
        assert max(votes.values()) <= self.votes
        given = {
            (item["sentence"]["position"], *span["tokens"])
            for item, spans in self.acknowledged.values()
            for span in spans
            if votes[item["id"]] == self.votes
        }
        exported = {
            (position, *span["tokens"])
            for position, record in enumerate(self.site.records(self.corpus))
            for span in record["spans"]
            if span["origin"] == "human"
        }
        assert exported == given
        status = json.loads(self.site.run("status", self.corpus, "--json"))
        assert status["layers"]["phrasal_verbs"]["queue"]["done"] == list(votes.values()).count(self.votes)
