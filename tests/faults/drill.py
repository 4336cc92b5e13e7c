"""kill -9 at a random moment. Each job runs on the corpus `clean`, and then on `hit`, which must end the same."""

import random
import signal
import subprocess
import time
from collections import Counter

from tests.faults.inputs import treebank, tweets, upload
from tests.faults.people import Team
from tests.support.jobs import column, reaches
from tests.support.servers import wait_for
from tests.support.site import Client, is_running

KILLS = [
    *((work, victim) for work in ("import", "triage", "training") for victim in ("worker", "command", "web server")),
    ("labelling", "web server"),
]


class Drill:
    def __init__(self, site, folder, seed, size):
        """`size` is the number of sentences in each imported file."""
        self.site, self.folder, self.size, self.random = site, folder, size, random.Random(seed)
        self.landed, self.team, self.rounds = Counter(), None, 0
        site.serve()
        for name in ("clean", "hit"):
            site.run("configure", name, "auto_train=false")
            token = site.run("add_user", "admin", "--corpus", name, "--role", "admin", "--token").strip()
        self.clean, self.hit = Client(site.url, token, "clean"), Client(site.url, token, "hit")
        self.scheme, self.trained = "broad", False
        for client in (self.clean, self.hit):
            assert client.finish(upload(client, treebank(folder / "first.conllu", size)))["state"] == "done"

    def kill(self, work, victim):
        """Repeats until a kill lands while the work is going on."""
        for misses in range(20):
            self.rounds += 1
            if self._kill_labelling() if work == "labelling" else self._kill_job(work, victim, 0.3**misses):
                self.landed[work, victim] += 1
                return
        raise AssertionError(f"No kill landed during {work}")

    def _kill_job(self, work, victim, share):
        """The kill comes within this share of the time that the clean run took."""
        request, command = getattr(self, f"_{work}")()
        before = self._state(self.clean, "jsonl" if work == "import" else "versions")
        job_id = request(self.clean).json()["id"]
        reaches(self.site, job_id, "running", "done")
        began = time.monotonic()
        reaches(self.site, job_id, "done")
        seconds, after = time.monotonic() - began, self._state(self.clean)
        assert work != "training" or after["versions"] != before["versions"], "there was nothing to learn"

        if victim == "command":
            target = self.site.start(*command, stdout=subprocess.DEVNULL)
            newer = f"SELECT min(id) FROM annotator_job WHERE id > {job_id} AND parent_id IS NULL"
            job_id = wait_for(lambda: self.site.sql(newer)[0][0])
        else:
            target, job_id = self.site.worker(), request(self.hit).json()["id"]
        reaches(self.site, job_id, "running", "done")
        time.sleep(self.random.uniform(0, share * seconds))
        landed = column(self.site, job_id, "state") == "running"
        if victim == "web server":
            self._kill_web_server()
        else:
            target.send_signal(signal.SIGKILL)
        if work == "import":
            assert self._export(self.hit, "jsonl") in (before["jsonl"], after["jsonl"]), "half a file is showing"

        if victim == "command":
            target.wait()
            self.site.run(*command)
        reaches(self.site, job_id, "done")
        for part, expected in after.items():
            assert self._state(self.hit, part)[part] == expected, f"{part} differs after the {victim} died in {work}"
        assert not self.site.sql("SELECT id FROM annotator_job WHERE state <> 'done'")
        assert len(self.site.sql("SELECT 1 FROM annotator_sentence")) == sum(
            size for (size,) in self.site.sql("SELECT size FROM annotator_corpus")
        ), "hidden sentences were left behind"
        return landed

    def _import(self):
        path = treebank(self.folder / f"round{self.rounds}.conllu", self.size)
        return lambda client: upload(client, path), ["import_treebank", "hit", path]

    def _triage(self):
        self.scheme = "parseme" if self.scheme == "broad" else "broad"

        def request(client):
            return client.patch(f"corpora/{client.corpus}/settings/", json={"scheme": self.scheme})

        return request, ["configure", "hit", f"scheme={self.scheme}"]

    def _training(self):
        """A few more labelled tweets each time, so that there is something new to learn."""
        path = tweets(self.folder / f"round{self.rounds}.jsonl", 2 if self.trained else 90)
        self.trained = True
        for client in (self.clean, self.hit):
            assert client.finish(upload(client, path, "tweets"))["state"] == "done"

        def request(client):
            return client.post(f"corpora/{client.corpus}/train/", json={"layer": "nonstandard"})

        return request, ["train", "hit", "--layer", "nonstandard"]

    def _kill_labelling(self):
        if not self.team:
            self.site.run("configure", "labels", "scheme=parseme", "auto_train=false")
            self.team = Team(self.site, "labels", 4)
        self.site.run("import_treebank", "labels", treebank(self.folder / f"round{self.rounds}.conllu", 600))
        with self.team.working():
            self.team.saves(self.random.randint(5, 30))
            time.sleep(self.random.uniform(0, 0.02))
            outages = len(self.team.outages)
            self._kill_web_server()
            self.team.saves(10)
        self.team.audit()
        return len(self.team.outages) > outages

    def _kill_web_server(self):
        worker = self.site.worker()
        self.site.server.kill()
        self.site.server.wait()
        wait_for(lambda: not is_running(worker), seconds=20)
        self.site.serve(port=self.site.port)

    def _state(self, client, *parts):
        readers = {
            "jsonl": lambda: self._export(client, "jsonl"),
            "instances": lambda: self._export(client, "instances"),
            "status": lambda: client.get(f"corpora/{client.corpus}/status/").json() | {"corpus": None},
            "versions": lambda: [
                {key: version[key] for key in ("layer", "number", "live")}
                for version in client.get(f"corpora/{client.corpus}/versions/").json()
            ],
        }
        return {part: readers[part]() for part in parts or readers}

    @staticmethod
    def _export(client, format_name):
        response = client.get(f"corpora/{client.corpus}/export/{format_name}/")
        assert response.ok, response.text
        return response.content
