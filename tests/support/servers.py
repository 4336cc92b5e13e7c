"""Real PostgreSQL and Redis servers on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest
import redis

PROGRAMS = os.pathsep.join([*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), os.environ["PATH"]])


def missing(name):
    """Skip the test; in CI, fail it."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")


def program(*names):
    """The first of the programs that is installed."""
    for name in names:
        if path := shutil.which(name, path=PROGRAMS):
            return path
    return missing(names[0])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=60, ignoring=()):
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := condition():
                return result
        except ignoring:
            pass
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


class Postgres:
    def __init__(self):
        initdb = program("initdb")
        self.port, self.folder = free_port(), tempfile.mkdtemp(prefix="goldsift-pg-")
        self.as_user = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.as_user["user"] = "nobody"
        options = ["-U", "goldsift", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run([initdb, "-D", self.folder, *options], check=True, **self.as_user)
        self.start()

    def url(self, database="postgres"):
        return f"postgres://goldsift@127.0.0.1:{self.port}/{database}"

    def start(self):
        command = [program("postgres"), "-D", self.folder, "-p", str(self.port), "-h", "127.0.0.1", "-k", ""]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.as_user)
        wait_for(lambda: psycopg.connect(self.url()), ignoring=psycopg.OperationalError).close()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def new_database(self):
        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [program("redis-server"), "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        with redis.Redis.from_url(self.url) as client:
            wait_for(client.ping, ignoring=redis.ConnectionError)

    def stop(self):
        self.process.terminate()
        self.process.wait()
