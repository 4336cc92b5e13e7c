"""`pytest` runs everything on SQLite. `pytest --postgres` runs the database tests on PostgreSQL and Redis."""

import os
import shutil
import tempfile

import django
import pytest
from django.conf import settings

from tests.support.servers import Postgres, program
from tests.support.site import Site

DATABASE_FIXTURES = {"db", "transactional_db", "new_site"}


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="use PostgreSQL and Redis")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.getoption("numprocesses") and not hasattr(config, "workerinput"):
        return  # This process only hands out the tests. Each of the others needs a home of its own.
    home = tempfile.TemporaryDirectory(prefix="goldsift-test-")
    config.add_cleanup(home.cleanup)
    os.environ.update(
        GOLDSIFT_HOME=home.name, DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="annotator.site.settings"
    )
    config.postgres = config.skip_reason = None
    if config.getoption("postgres"):
        try:
            config.postgres = Postgres()
            config.add_cleanup(config.postgres.close)
            os.environ["DATABASE_URL"] = config.postgres.url()
        except pytest.skip.Exception as missing:
            config.skip_reason = missing.msg
    if not config.postgres:
        settings.DATABASES["default"]["TEST"] = {"NAME": f"{home.name}/test.sqlite3"}
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    django.setup()


def pytest_collection_modifyitems(config, items):
    if config.getoption("postgres"):
        items[:] = [t for t in items if DATABASE_FIXTURES & {*t.fixturenames} and "browser" not in t.fixturenames]
    if config.skip_reason:
        for test in items:
            test.add_marker(pytest.mark.skip(config.skip_reason))


@pytest.fixture
def project(db, tmp_path):
    """An empty corpus. Whatever a test does to it, the tallies must still be right."""
    from tests.support.project import Project

    made = Project(tmp_path)
    yield made
    for folder in [*settings.HOME.glob("models/*"), *settings.HOME.glob("releases/*")]:  # The ids come round again.
        shutil.rmtree(folder)
    made.check_tallies()


@pytest.fixture
def demo(project):
    project.load("treebank", settings.FIXTURES / "demo/treebank.conllu")
    project.load("tweets", settings.FIXTURES / "demo/tweets.jsonl")
    return project


@pytest.fixture
def new_site(request, tmp_path):
    sites = []

    def make():
        sites.append(Site(tmp_path / f"home{len(sites)}", request.config.postgres))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
