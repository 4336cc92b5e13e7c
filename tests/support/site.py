"""An installation as users have it: a home, commands in their own processes, and a server."""

import json
import os
import re
import subprocess
import sys
import uuid
from pathlib import Path

import requests

from tests.support.servers import Redis, free_port, wait_for

MANAGE = Path(__file__).parents[2] / "manage.py"


class Site:
    def __init__(self, home, postgres=None):
        self.home, self.server = Path(home), None
        self.redis = Redis() if postgres else None
        self.env = os.environ | {
            "GOLDSIFT_HOME": str(home),
            "DATABASE_URL": postgres.new_database() if postgres else "",
            "REDIS_URL": self.redis.url if self.redis else "",
        }

    def start(self, *words, **options):
        return subprocess.Popen([sys.executable, MANAGE, *map(str, words)], env=self.env, **options)

    def attempt(self, *words):
        command = [sys.executable, MANAGE, *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, encoding="utf-8", timeout=300)

    def run(self, *words):
        """A command's standard output. It must succeed."""
        done = self.attempt(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def records(self, corpus):
        return [json.loads(line) for line in self.run("export", corpus).split("\n") if line]

    def serve(self, *words, port=None):
        self.port = port or free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", self.home / "serve.log"
        self.home.mkdir(exist_ok=True)
        with self.log.open("w") as log:
            self.server = self.start("serve", "--port", self.port, *words, stdout=log, stderr=log)

        def is_up():
            assert self.server.poll() is None, self.log.read_text()
            return requests.get(f"{self.url}/healthz", timeout=30).ok

        wait_for(is_up, ignoring=requests.ConnectionError)
        return self

    def setup_link(self):
        return re.search(r"http\S+/join/\S+", self.log.read_text())[0]

    def client(self, name, corpus, role="annotator"):
        return Client(
            self.url, self.run("add_user", name, "--corpus", corpus, "--role", role, "--token").strip(), corpus
        )

    def stop(self):
        if self.server:
            self.server.terminate()
            self.server.wait()

    def close(self):
        self.stop()
        if self.redis:
            self.redis.stop()


class Client(requests.Session):
    """A person's REST calls. Paths start after /api/."""

    def __init__(self, url, token, corpus):
        super().__init__()
        self.url, self.corpus, self.trust_env = url, corpus, False
        self.headers["Authorization"] = f"Token {token}"

    def request(self, method, path, **options):
        return super().request(method, f"{self.url}/api/{path}", timeout=120, **options)

    def lease(self, layer="phrasal_verbs", count=10, **more):
        response = self.post(f"corpora/{self.corpus}/queue/", json={"layer": layer, "count": count, **more})
        assert response.ok, response.text
        return response.json()["items"]

    def answer(self, item, spans, key=None):
        return self.post(f"items/{item['id']}/labels/", json={"key": key or str(uuid.uuid4()), "spans": spans})

    def finish(self, response):
        """The job that a call started, once it is over."""
        assert response.status_code == 202, response.text
        path = f"jobs/{response.json()['id']}/"
        return wait_for(lambda: (job := self.get(path).json())["state"] in ("done", "failed") and job, seconds=180)
