"""What is safe without being asked for."""

import http.client
import re
import subprocess
from pathlib import Path

import pytest
import requests
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client

from annotator import limits
from tests.faults.inputs import upload
from tests.support.servers import free_port, program, wait_for

PASSWORD = "quiet-orchard-lantern"


@pytest.fixture
def sign_in(db):
    User.objects.create_user("ana", password=PASSWORD)

    def attempt(password, name="ana", address="192.0.2.1"):
        return Client().post("/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=address).status_code

    yield attempt
    cache.clear()


def test_guessing_is_throttled_without_locking_the_owner_out(sign_in):
    assert [sign_in("wrong") for _ in range(4)] + [sign_in(PASSWORD)] == [200] * 4 + [302]
    assert [sign_in(guess) for guess in ["wrong"] * 5 + ["", "wrong", PASSWORD]] == [200] * 6 + [429] * 2
    assert sign_in(PASSWORD, address="192.0.2.2") == 302


@pytest.mark.parametrize("varied", ["name", "address"])
def test_varying_the_name_or_the_address_only_goes_so_far(sign_in, varied):
    assert [sign_in("wrong", **{varied: f"192.0.2.{n}"}) for n in range(101)] == [200] * 100 + [429]


def test_a_class_behind_one_router_can_all_sign_in(sign_in):
    assert {sign_in(PASSWORD) for _ in range(110)} == {302}


def test_a_session_cannot_post_without_the_csrf_token(project):
    client = Client(enforce_csrf_checks=True)
    client.force_login(project.member("ana", "admin").user)
    for path in ("/sign-in/", "/sign-out/", "/c/test/jobs/1/retry/", "/api/corpora/test/queue/"):
        assert client.post(path, {"layer": "entities"}, content_type="application/json").status_code == 403
    page = client.get("/")
    token = re.search(r'name="csrf-token" content="(\w+)"', page.text)[1]
    body = {"data": {"layer": "entities"}, "content_type": "application/json", "headers": {"X-CSRFToken": token}}
    assert client.post("/api/corpora/test/queue/", **body).status_code == 200
    assert "default-src 'self';" in page["Content-Security-Policy"] + ";"
    assert "unsafe" not in page["Content-Security-Policy"]


def test_a_request_past_the_limit_is_refused(project):
    admin, text = project.member("ana", "admin"), "a" * limits.REQUEST_BYTES
    for refusal in (
        admin.post("/api/corpora/test/queue/", {"layer": text}),
        admin.submit("/c/test/delete/", confirm=text),
    ):
        assert (refusal.status_code, f"{limits.REQUEST_BYTES:,} bytes" in refusal.text) == (413, True)


def test_data_is_private_even_in_a_readable_home_and_huge_uploads_are_refused(site, tmp_path):
    site.home.mkdir(mode=0o755)
    site.run("configure", "test")
    admin = site.serve().client("ana", "test", "admin")
    (broken := tmp_path / "broken.conllu").write_text("1\tcut short\n")
    assert admin.finish(upload(admin, broken))["state"] == "failed"
    kept = {path.name: path.stat() for path in site.home.iterdir() if path != site.log}
    assert {"secret_key", "uploads", "models", "releases"} <= kept.keys()
    assert [name for name, stat in kept.items() if stat.st_size and stat.st_mode & 0o077] == []

    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=30)
    connection.request("POST", "/api/corpora/test/imports/", headers={"Content-Length": 2 * limits.UPLOAD_BYTES})
    assert connection.getresponse().status == 413


@pytest.fixture
def proxied(site, tmp_path):
    """The documented nginx set-up on loopback, with a certificate made for the test."""
    nginx, openssl, port = program("nginx", "/usr/sbin/nginx"), program("openssl"), free_port()
    site.env["GOLDSIFT_URL"] = url = f"https://localhost:{port}"
    site.serve()
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-nodes", "-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run([openssl, "req", "-x509", *subject, *files], cwd=tmp_path, check=True, capture_output=True)
    servers = (Path(__file__).parents[1] / "docs/nginx.conf").read_text()
    for real, here in {
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{site.port}",
        "/etc/ssl/goldsift": str(tmp_path),
    }.items():
        servers = servers.replace(real, here)
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {folders}\n{servers}}}"
    (tmp_path / "nginx.conf").write_text(main)
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(lambda: visitor(tmp_path).get(f"{url}/healthz").ok, ignoring=requests.ConnectionError)
            yield url
        finally:
            process.terminate()


def visitor(folder):
    session = requests.Session()
    session.trust_env, session.verify = False, str(folder / "fullchain.pem")
    return session


def send_form(session, url, fields, **headers):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', session.get(url).text)[1]
    return session.post(url, fields | {"csrfmiddlewaretoken": token}, headers={"Referer": url, **headers})


def test_one_variable_sets_the_site_up_behind_tls(site, proxied, tmp_path):
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING")
    assert site.setup_link().startswith(proxied)
    admin = visitor(tmp_path)
    home = send_form(admin, site.setup_link(), {"username": "ana", "password": PASSWORD, "again": PASSWORD})
    assert (home.url, "Sign out" in home.text) == (f"{proxied}/", True)
    assert {cookie.name for cookie in admin.cookies if cookie.secure} >= {"sessionid", "csrftoken"}
    assert "max-age" in home.headers["Strict-Transport-Security"]

    def guess(number):
        fields, claimed = {"username": "ana", "password": "wrong"}, {"X-Forwarded-For": f"192.0.2.{number}"}
        return send_form(visitor(tmp_path), f"{proxied}/sign-in/", fields, **claimed).status_code

    assert [guess(number) for number in range(6)] == [200] * 5 + [429], "a visitor chose their own address"

    # The proxy is believed, so another visitor is not locked out with this one.
    token = "t" * 32
    as_proxy = {"X-Forwarded-For": "192.0.2.9", "X-Forwarded-Proto": "https", "Origin": proxied}
    fields = {"username": "ana", "password": PASSWORD, "csrfmiddlewaretoken": token}
    other = requests.post(
        f"{site.url}/sign-in/", fields, headers=as_proxy, cookies={"csrftoken": token}, allow_redirects=False
    )
    assert other.status_code == 302
