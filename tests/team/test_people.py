from urllib.parse import urlsplit

from django.test import Client

from annotator.models import ApiToken
from tests.support.project import Project

API = "/api/corpora/test"
NEW = {"password": "quiet-orchard-lantern", "again": "quiet-orchard-lantern"}


def path_of(response):
    return urlsplit(response.json()["link"]).path


def reset(project, admin, name):
    return admin.post(f"{API}/members/{project.corpus.memberships.get(user__username=name).id}/reset/")


def test_an_invitation_works_once(project):
    link = path_of(project.member("admin", "admin").post(f"{API}/invitations/", {"role": "reviewer"}))
    newcomer = Client()
    assert newcomer.post(link, {"username": "new", "password": "12345678", "again": "12345678"}).status_code == 200
    assert newcomer.post(link, {"username": "new", **NEW}).status_code == 302
    assert newcomer.get("/api/corpora/").json() == [{"name": "test", "size": 0, "role": "reviewer"}]
    assert Client().post(link, {"username": "second", **NEW}).status_code == 404


def test_someone_with_an_account_accepts_an_invitation(project, tmp_path):
    link = path_of(project.member("admin", "admin").post(f"{API}/invitations/", {"role": "annotator"}))
    guest = Project(tmp_path, "other").member("guest")
    guest.get(link)
    assert len(guest.get("/api/corpora/").json()) == 1
    guest.submit(link)
    assert len(guest.get("/api/corpora/").json()) == 2


def test_a_reset_link_sets_a_password_and_ends_old_sessions(project):
    ann = project.member("ann")
    Client().post(path_of(reset(project, project.member("admin", "admin"), "ann")), NEW)
    assert ann.get("/api/corpora/").status_code == 401
    assert ann.login(username="ann", password=NEW["password"])
    assert ann.post("/api/me/password/", {"old": "wrong", "new": "another-long-phrase"}).status_code == 400
    assert ann.post("/api/me/password/", {"old": NEW["password"], "new": "another-long-phrase"}).status_code == 204
    assert Client().login(username="ann", password="another-long-phrase")


def test_a_reset_link_opens_no_corpus_that_its_issuer_does_not_run(project, tmp_path):
    admin, _ = project.member("admin", "admin"), project.member("ann")
    earlier = path_of(reset(project, admin, "ann"))
    Project(tmp_path, "other").member("ann")
    assert (Client().get(earlier).status_code, reset(project, admin, "ann").status_code) == (404, 400)


def test_an_admin_cannot_leave_a_corpus_without_one(project):
    admin = project.member("admin", "admin")
    assert admin.delete(f"{API}/members/{project.corpus.memberships.get().id}/").status_code == 400


def test_a_token_is_stored_hashed_and_can_be_revoked(project):
    ann = project.member("ann")
    secret = ann.post("/api/me/tokens/", {"name": "script"}).json()["token"]
    script = Client(headers={"Authorization": f"Token {secret}"})
    assert secret not in str(ApiToken.objects.values().get())
    assert script.get("/api/corpora/").status_code == 200
    ann.submit("/account/", revoke=ApiToken.objects.get().id)
    assert script.get("/api/corpora/").status_code == 401
