"""A corpus in the test's own database, driven through the services and the API without a server."""

import json
import uuid
from collections import Counter

from django.contrib.auth.models import User
from rest_framework.test import APIClient

from annotator.jobs.runner import finish
from annotator.layers.base import Finding
from annotator.models import Job, Tally
from annotator.services import tallies
from annotator.services.corpora import configure, ensure_corpus
from annotator.services.exporting import export_corpus
from annotator.services.importing import ImportOptions, request_import
from annotator.services.people import add_member


class Project:
    def __init__(self, folder, name="test"):
        self.folder, self.name, self._corpus = folder, name, ensure_corpus(name)

    @property
    def corpus(self):
        self._corpus.refresh_from_db()
        return self._corpus

    def attempt(self, kind, source, name="input.txt", **options):
        """Import a path, or text as a file of that name. Returns the job."""
        if isinstance(source, str):
            (self.folder / name).write_text(source, encoding="utf-8")
            source = self.folder / name
        return finish(
            request_import(corpus=self.corpus, paths=[source], options=ImportOptions(kind, **options), here=True)
        )

    def load(self, kind, source, name="input.txt", **options):
        job = self.attempt(kind, source, name, **options)
        assert job.state == Job.DONE, job.message
        return job

    def configure(self, **changes):
        configure(corpus=self.corpus, changes=changes)
        self.work()

    def work(self):
        """Run the jobs that are waiting, as a worker would."""
        while job := Job.objects.filter(state=Job.QUEUED).order_by("id").first():
            assert finish(job).state == Job.DONE, job.message

    def member(self, name, role="annotator"):
        return Member(add_member(corpus=self.corpus, name=name, role=role), self.name)

    def export(self, format_name, **options):
        return b"".join(export_corpus(self.corpus, format_name, **options).chunks()).decode()

    def records(self, **options):
        return [json.loads(line) for line in self.export("jsonl", **options).split("\n") if line]

    def spans(self, position, layer="phrasal_verbs"):
        """A sentence's exported spans, as (tokens, origin)."""
        return [(s["tokens"], s["origin"]) for s in self.records()[position]["spans"] if s["layer"] == layer]

    def check_tallies(self):
        corpus, counted = self.corpus, Counter()
        for layer, *fields in corpus.instances.values_list("layer", *Finding._fields):
            tallies.count_finding(counted, layer, Finding(*fields), 1)
        for layer, purpose, state in corpus.items.values_list("layer", "purpose", "state"):
            tallies.count_item(counted, layer, purpose, None, state)
        stored = {(row.topic, tuple(row.key)): row.count for row in Tally.objects.filter(corpus=corpus) if row.count}
        assert stored == dict(counted)


class Member(APIClient):
    """Signed in, for both pages and REST."""

    default_format = "json"

    def __init__(self, user: User, corpus):
        super().__init__()
        self.user, self.corpus = user, corpus
        self.force_login(user)

    def lease(self, layer="phrasal_verbs", count=10, **more):
        response = self.post(f"/api/corpora/{self.corpus}/queue/", {"layer": layer, "count": count, **more})
        assert response.status_code == 200, response.content
        return response.json()["items"]

    def send(self, item, **body):
        return self.post(f"/api/items/{item['id']}/labels/", {"key": str(uuid.uuid4()), **body})

    def answer(self, item, spans=(), **body):
        """Returns the label's key."""
        response = self.send(item, spans=list(spans), **body)
        assert response.status_code == 201, response.content
        return response.json()["key"]

    def submit(self, path, **fields):
        """Post a page's form."""
        return self.post(path, fields, format="multipart")
