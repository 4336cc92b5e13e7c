"""Making releases and looking inside them."""

import json
import zipfile

from annotator.jobs.runner import finish
from annotator.models import Job
from annotator.releases.freezing import request_release


def release(project, name):
    job = finish(request_release(corpus=project.corpus, name=name, here=True))
    assert job.state == Job.DONE, job.message
    return project.corpus.releases.get(name=name)


def unzipped(file):
    """File name -> text."""
    with zipfile.ZipFile(file) as archive:
        return {name.split("/")[1]: archive.read(name).decode() for name in archive.namelist()}


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]
