"""What each version stored opens whole in this one. `remake.py` adds the present version's folder."""

import json
from zipfile import ZipFile

import pytest

from tests.keeping.contents import STORED, as_far_as, contents

pytestmark = pytest.mark.parametrize("folder", sorted(STORED.iterdir()), ids=lambda folder: folder.name)


def assert_whole(site, folder):
    with ZipFile(folder / "contents.zip") as archive:
        expected = json.loads(archive.read("contents.json"))
    found = as_far_as(contents(site), expected)
    for part in expected:
        assert found[part] == expected[part], part


def test_a_stored_home_opens_whole(site, folder):
    if site.postgres:
        pytest.skip("a home holds SQLite")
    with ZipFile(folder / "home.zip") as archive:
        archive.extractall(site.home)
    assert_whole(site, folder)


def test_a_stored_backup_restores_whole(site, folder):
    site.run("restore", folder / "backup.zip")
    assert_whole(site, folder)
