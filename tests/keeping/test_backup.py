"""Backing up, restoring and upgrading. With --postgres, the data goes from there to SQLite and back."""

import io
import json
from contextlib import closing
from zipfile import ZipFile

import pytest
from django.conf import settings

from annotator.backup.files import kept_files
from annotator.backup.restoring import restore
from annotator.backup.writing import MANIFEST, back_up
from annotator.errors import InputError
from tests.faults.inputs import treebank
from tests.faults.people import Team
from tests.support.project import Project
from tests.support.samples import BRING_UP, CATCH_UP, load_verbs
from tests.support.site import Site


def test_a_backup_made_while_people_work_is_one_moment_and_moves_between_databases(site, tmp_path):
    site.run("configure", "test", "scheme=parseme", "auto_train=false")
    site.run("import_treebank", "test", treebank(tmp_path / "first.conllu", 3000))
    team = Team(site.serve(), "test", 3)
    with team.working(pause=0.05):
        team.saves(5)
        earlier = set(team.acknowledged)
        site.run("backup", backup := tmp_path / "backup.zip")
        team.saves(5)
    assert not team.outages
    assert backup.stat().st_mode & 0o077 == 0

    for words, says in (([], "add --force"), (["--force"], "Stop the server")):
        refusal = site.attempt("restore", backup, *words)
        assert (refusal.returncode, says in refusal.stderr) == (1, True), refusal.stderr
    site.stop()
    team.audit()

    with closing(Site(tmp_path / "embedded")) as embedded:
        embedded.run("restore", backup)
        embedded.run("backup", second := tmp_path / "second.zip")
    site.run("restore", second, "--force")
    keys = {str(key).replace("-", "") for (key,) in site.sql('SELECT "key" FROM annotator_label')}
    everything, team.acknowledged = (
        team.acknowledged,
        {key: given for key, given in team.acknowledged.items() if key.replace("-", "") in keys},
    )
    assert earlier <= team.acknowledged.keys() < everything.keys()
    team.audit()

    site.serve(port=site.port)
    with team.working():  # The same tokens work, and new rows get new ids.
        team.saves(5)
    team.audit()


def test_an_upgrade_backs_up_first_and_older_backups_restore(site, new_site, tmp_path):
    """Django's own migrations stand in for a later version's."""
    site.run("import_treebank", "test", treebank(tmp_path / "first.conllu", 20))
    site.run("add_user", "ana", "--corpus", "test", "--role", "admin")
    history = "SELECT app, name FROM django_migrations ORDER BY 1, 2"
    records, migrations = site.records("test"), site.sql(history)
    site.run("migrate", "sessions", "zero")
    assert site.records("test") == records
    assert site.sql(history) == migrations
    backups = list(site.home.glob("backups/before-upgrade-*.zip"))
    assert len(backups) == (0 if site.postgres else 1)

    if site.postgres:
        backups.append(tmp_path / "older.zip")
        site.run("migrate", "sessions", "zero")
        script = f"import pathlib, annotator.backup.writing as w; w.back_up(pathlib.Path({str(backups[0])!r}))"
        site.run("shell", "--command", script)
    with ZipFile(backups[0]) as archive:
        assert "django_session" not in json.loads(archive.read(MANIFEST))["tables"]
    (other := new_site()).run("restore", backups[0])
    assert (other.sql(history), other.sql("SELECT * FROM django_session")) == (migrations, [])
    assert other.records("test") == records

    other.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('annotator', '0999_later', '2999-01-01')")
    refusal = other.attempt("status", "test")
    assert (refusal.returncode, "A newer Goldsift" in refusal.stderr) == (1, True)


def rewritten(content, change):
    """The backup with its members changed, as a valid zip."""
    with ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members[MANIFEST])
    change(manifest, members)
    with ZipFile(result := io.BytesIO(), "w") as archive:
        for name, data in (members | {MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return result.getvalue()


def flipped(content, member):
    with ZipFile(io.BytesIO(content)) as archive:
        about = archive.getinfo(member)
    at = about.header_offset + 50 + len(member) + about.compress_size // 2
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def test_a_damaged_backup_is_refused_and_changes_nothing(transactional_db, tmp_path):
    load_verbs(project := Project(tmp_path), BRING_UP, CATCH_UP)
    (model := settings.HOME / "models/0/model.json").parent.mkdir()
    model.write_text(json.dumps(list(range(500))))
    back_up(path := tmp_path / "backup.zip")
    whole = path.read_bytes()
    model.unlink()
    project.load("tweets", "c u\n")
    before = project.records(), kept_files()

    def adding(name):
        return lambda manifest, members: (manifest["files"].append(name), members.update({f"files/{name}": b"x"}))

    def without_sources(manifest, members):
        manifest["tables"]["annotator_source"]["rows"], members["tables/annotator_source"] = 0, b""

    damaged = [b"", b"some text", whole[:-30], whole[100:], flipped(whole, "tables/annotator_sentence")]
    damaged.append(flipped(whole, "files/models/0/model.json"))
    changes = [
        without_sources,
        adding("models/../secret_key"),
        adding(str(tmp_path / "outside")),
        lambda manifest, members: members.update({"tables/annotator_item": b""}),
        lambda manifest, members: (adding("models/0/more")(manifest, members), members.pop("files/models/0/more")),
        lambda manifest, members: manifest["migrations"].append(["annotator", "0999_later"]),
    ]
    for content in (*damaged, *(rewritten(whole, change) for change in changes)):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"backup\.zip: .*(it is damaged|a newer Goldsift)"):
            restore(path, force=True)
        assert (project.records(), kept_files()) == before

    path.write_bytes(whole)
    restore(path, force=True)
    assert (project.records(), json.loads(model.read_text())[-1]) == (before[0][:2], 499)
