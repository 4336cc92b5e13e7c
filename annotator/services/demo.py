"""A small corpus to try: invented sentences and tweets, model-labelled."""

from django.conf import settings

from annotator.errors import GoldsiftError
from annotator.jobs.runner import finish
from annotator.layers.base import TREEBANK, TWEETS
from annotator.models import Corpus, Job
from annotator.services.corpora import ensure_corpus
from annotator.services.importing import ImportOptions, request_import

FILES = {TREEBANK: "treebank.conllu", TWEETS: "tweets.jsonl"}


def load_demo() -> Corpus:
    corpus = ensure_corpus("demo")
    for kind, name in FILES.items():
        if not corpus.sources.filter(name=name).exists():
            paths = [settings.FIXTURES / "demo" / name]
            job = finish(request_import(corpus=corpus, paths=paths, options=ImportOptions(kind), here=True))
            if job.state == Job.FAILED:
                raise GoldsiftError(job.message)
    corpus.refresh_from_db()
    return corpus
