"""Every address and method, as each role, a non-member and a stranger, against a table of who may do what."""

import re
import uuid
from copy import deepcopy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver
from rest_framework.test import APIClient

from annotator.models import Link
from annotator.services.secrets import issue_link, issue_token
from tests.ml.texts import LEXICON, treebank, unlabelled
from tests.support.project import Project
from tests.support.releases import release

RANKS = ["stranger", "outsider", "annotator", "reviewer", "admin", "site-admin"]
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]

# The least rank, the methods, and the addresses. An outsider is the admin of another corpus.
TABLE = """
stranger    GET             healthz
stranger    GET,POST,PUT    sign-in/
stranger    POST            sign-out/
stranger    GET,POST        join/<secret>/
outsider    GET             . api/ api/schema/ api/identity/ api/corpora/
outsider    GET,POST        account/ api/me/tokens/
outsider    POST            api/me/password/
outsider    DELETE          api/me/tokens/<token_id>/
site-admin  POST            . api/corpora/

annotator   GET             PAGE/annotate/ PAGE/annotate/<layer>/ PAGE/guidelines/
annotator   GET             CALL/my-answers/ CALL/advice/ CALL/guidelines/<layer>/ ITEM/examples/ ITEM/words/
annotator   POST            CALL/queue/ CALL/queue/give-back/ ITEM/labels/

reviewer    GET             PAGE/ PAGE/review/ PAGE/accuracy/
reviewer    GET,POST        PAGE/items/<item_id>/ PAGE/sentences/<position>/ PAGE/search/ PAGE/agreement/
reviewer    GET,POST        PAGE/consistency/ CALL/consistency/ ITEM/review/
reviewer    GET             CALL/status/ CALL/disputes/ CALL/sentences/<position>/ CALL/agreement/<layer>/
reviewer    GET             CALL/concordance/ CALL/concordance/csv/ CALL/estimate/ CALL/routing/
reviewer    POST            CALL/sentences/<position>/reopen/ CALL/rulings/ CALL/rulings/<batch>/undo/ CALL/gold/

admin       GET             PAGE/import/ PAGE/export/ PAGE/jobs/ PAGE/releases/<release>/
admin       GET             PAGE/releases/<release>/diff/<old>/
admin       GET,POST        PAGE/lexicon/ PAGE/lexicon/<candidate_id>/ PAGE/rules/ PAGE/settings/ PAGE/people/
admin       GET,POST        PAGE/models/ PAGE/releases/ PAGE/delete/ PAGE/sources/<source_id>/delete/
admin       POST            PAGE/guidelines/ PAGE/routing/ PAGE/jobs/<job_id>/retry/
admin       POST            PAGE/accuracy/rules/<rule>/ask/ PAGE/accuracy/sentences/
admin       GET,PATCH       CALL/settings/
admin       GET             CALL/export/<format_name>/ CALL/members/ CALL/sources/ CALL/versions/
admin       GET             CALL/versions/<layer>/<number>/download/ api/jobs/<job_id>/ api/jobs/<job_id>/detections/
admin       GET             CALL/releases/<release>/ CALL/releases/<release>/full/ CALL/releases/<release>/standoff/
admin       GET             CALL/releases/<release>/files/<file> CALL/releases/<release>/diff/<old>/
admin       GET,POST        CALL/candidates/ CALL/releases/ CALL/deletion/ CALL/sources/<source_id>/deletion/
admin       POST            CALL/imports/ CALL/spot-checks/sentences/ CALL/members/<member_id>/reset/
admin       POST            CALL/train/ CALL/evaluate/ CALL/learning-curve/ CALL/detect/
admin       POST            CALL/versions/<layer>/<number>/live/ api/jobs/<job_id>/retry/
admin       PUT             CALL/candidates/<candidate_id>/ CALL/guidelines/<layer>/
admin       PUT,DELETE      CALL/members/<member_id>/
admin       POST,DELETE     CALL/invitations/
"""
SHORT = {"PAGE": "c/<name>", "CALL": "api/corpora/<name>", "ITEM": "api/items/<item_id>", r"^\.$": ""}


def least_ranks():
    table = {}
    for rank, methods, *routes in map(str.split, filter(None, TABLE.split("\n"))):
        for route in routes:
            for short, long in SHORT.items():
                route = re.sub(short, long, route)
            table.setdefault(route, {}).update(dict.fromkeys(methods.split(","), rank))
    return table


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        yield from routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


def test_the_table_names_every_address():
    assert set(routes(get_resolver().url_patterns)) == set(least_ranks())


@pytest.fixture
def world(project, tmp_path):
    """Someone of each rank, and a real object for each part of an address."""
    project.load("lexicon", LEXICON, "lexicon.txt")
    project.load("treebank", treebank(0, 100) + unlabelled(100, 104).partition("\n")[2], "trees.cupt")
    people = {role: project.member(role, role) for role in ("annotator", "reviewer", "admin")}
    people |= {rank: Project(tmp_path, "other").member(rank, "admin") for rank in ("outsider", "site-admin")}
    people["site-admin"].user.is_superuser = True
    people["site-admin"].user.save()
    people["admin"].post("/api/corpora/test/train/", {"layer": "phrasal_verbs", "detector": "gap"})
    project.work()
    upload = {"files": SimpleUploadedFile("new.txt", b"We count on it.")}
    job = people["admin"].post("/api/corpora/test/detect/", upload, format="multipart").json()
    project.work()
    corpus = project.corpus
    parts = {
        "name": "test",
        "layer": "phrasal_verbs",
        "item_id": corpus.items.first().id,
        "job_id": job["id"],
        "candidate_id": corpus.candidates.first().id,
        "source_id": corpus.sources.first().id,
        "member_id": corpus.memberships.get(user__username="annotator").id,
        "secret": issue_link(Link.INVITATION, corpus=corpus, role="annotator").split("/")[2],
        "batch": uuid.uuid4(),
        "position": 0,
        "rule": 3,
        "number": 1,
        "format_name": "jsonl",
        "file": "README.md",
        **dict.fromkeys(("release", "old"), release(project, "first").name),
    }
    for person in people.values():
        issue_token(person.user, "own")
        person.token_id = person.user.api_tokens.get().id
    people["stranger"] = APIClient()
    people["stranger"].token_id = people["admin"].token_id
    return people, parts


def attempt(person, method, route, parts):
    """What came of a request, and whether it wrote anything. Its effects are undone."""
    path = "/" + re.sub(r"<(\w+)>", lambda part: str((parts | {"token_id": person.token_id})[part[1]]), route)
    cookies = deepcopy(person.cookies)
    with transaction.atomic():
        with CaptureQueriesContext(connection) as queries:
            response = person.generic(method, path, "{}", "application/json")
            b"".join(getattr(response, "streaming_content", ()))
        transaction.set_rollback(True)
    person.cookies = cookies
    wrote = any(re.search(r"^(\d+ times: )?(INSERT|UPDATE|DELETE)", query["sql"]) for query in queries)
    if response.status_code == 401 or response.get("Location", "").startswith("/sign-in/?next="):
        return "sign in", wrote
    return {403: "forbidden", 404: "hidden", 405: "no such method"}.get(response.status_code, "allowed"), wrote


def expected(rank, least, route):
    if least is None:
        return {"sign in", "forbidden", "hidden", "no such method"}
    if RANKS.index(rank) >= RANKS.index(least):
        return {"allowed"}
    return {{"stranger": "sign in", "outsider": "hidden" if "<" in route else "forbidden"}.get(rank, "forbidden")}


def test_everyone_gets_what_the_table_says_and_neither_viewing_nor_a_refusal_writes(world):
    people, parts = world
    wrong = []
    for route, least in least_ranks().items():
        for method in METHODS:
            for rank in RANKS:
                result, wrote = attempt(people[rank], method, route, parts)
                may_write = result == "allowed" and method != "GET"
                if result not in expected(rank, least.get(method), route) or wrote > may_write:
                    wrong.append(f"{rank}: {method} /{route}: {result}{', and wrote' * wrote}")
    assert not wrong, "\n".join(wrong)


def test_an_admin_cannot_reach_another_corpus_through_their_own(world):
    people, parts = world
    for route, least in least_ranks().items():
        if "<name>" in route and re.search(r"<(\w+_id|release|number)>", route):
            for method in least:
                result = attempt(people["outsider"], method, route, parts | {"name": "other"})
                assert result == ("hidden", False), (method, route)
