"""An installation as users have it: a home, commands in their own processes, and a server."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from pathlib import Path

import psutil
import psycopg
import requests

from tests.support.servers import Redis, free_port, wait_for

MANAGE = Path(__file__).parents[2] / "manage.py"


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Site:
    def __init__(self, home, postgres=None):
        self.home, self.postgres, self.server, self.started = Path(home), postgres, None, []
        self.redis = Redis() if postgres else None
        self.env = os.environ | {
            "GOLDSIFT_HOME": str(home),
            "DATABASE_URL": postgres.new_database() if postgres else "",
            "REDIS_URL": self.redis.url if self.redis else "",
            "GOLDSIFT_URL": "",
            "GOLDSIFT_HOSTS": "",
            "PYTHONDONTWRITEBYTECODE": "",
        }

    def start(self, *words, **options):
        self.started.append(subprocess.Popen([sys.executable, MANAGE, *map(str, words)], env=self.env, **options))
        return self.started[-1]

    def attempt(self, *words, **options):
        command = [sys.executable, MANAGE, *map(str, words)]
        pipes = {"input": "", "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, env=self.env, timeout=300, **pipes, **options)

    def run(self, *words):
        """A command's standard output. It must succeed."""
        done = self.attempt(*words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def records(self, corpus):
        return [json.loads(line) for line in self.run("export", corpus).split("\n") if line]

    def sql(self, query):
        """Rows straight from the database, whatever state the server is in."""
        if self.postgres:
            connection = psycopg.connect(self.env["DATABASE_URL"], autocommit=True)
        else:
            connection = sqlite3.connect(self.home / "goldsift.sqlite3", timeout=60, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else None

    def serve(self, *words, port=None):
        self.port = port or free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", self.home / "serve.log"
        self.home.mkdir(exist_ok=True)
        with self.log.open("w") as log:
            self.server = self.start("serve", "--port", self.port, *words, stdout=log, stderr=log)

        def is_up():
            assert self.server.poll() is None, self.log.read_text()
            return self.health().ok

        wait_for(is_up, seconds=120, ignoring=requests.ConnectionError)
        return self

    def health(self):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(f"{self.url}/healthz", timeout=120)

    def worker(self):
        """The server's own worker process."""
        children = psutil.Process(self.server.pid).children
        return wait_for(lambda: next(filter(is_running, children()), None))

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
        for process in self.started:
            process.kill()
            process.wait()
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
