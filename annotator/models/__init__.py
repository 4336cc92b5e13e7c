from annotator.models.corpus import Candidate, Corpus, Instance, Sentence, Source, Tally
from annotator.models.draws import Draw
from annotator.models.jobs import Job, Worker
from annotator.models.people import ApiToken, Link, Membership, Role
from annotator.models.queue import Item, Label, Lease
from annotator.models.releases import Release

__all__ = [
    "ApiToken",
    "Candidate",
    "Corpus",
    "Draw",
    "Instance",
    "Item",
    "Job",
    "Label",
    "Lease",
    "Link",
    "Membership",
    "Release",
    "Role",
    "Sentence",
    "Source",
    "Tally",
    "Worker",
]
