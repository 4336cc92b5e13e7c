"""The job that makes a release, from one moment of the corpus, while people go on working."""

import re
import shutil
import tempfile
from dataclasses import asdict
from pathlib import Path

from django.contrib.auth.models import User

from annotator.backup.files import move_durably
from annotator.backup.snapshot import snapshot
from annotator.errors import Conflict, GoldsiftError
from annotator.jobs.runner import Run, enqueue
from annotator.models import Corpus, Job, Release
from annotator.models.releases import releases_folder
from annotator.releases.archive import checksum, new_archive
from annotator.releases.contents import Contents
from annotator.releases.splits import Placement
from annotator.services.corpora import NAME
from annotator.services.triage import LANE, triage
from annotator.wording import counted


def request_release(*, corpus: Corpus, name: str, user: User | None = None, here: bool = False) -> Job:
    _check(corpus, name)
    return enqueue(freeze, corpus, f"Release {name}", {"name": name}, lane=LANE, user=user, here=here)


def _check(corpus: Corpus, name: str) -> None:
    if not re.fullmatch(NAME, name):
        raise GoldsiftError(
            f"{name!r} cannot name a release. Use up to 64 letters, digits, hyphens, dots and underscores."
        )
    if Release.objects.filter(corpus=corpus, name=name).exists():
        raise Conflict(f"There already is a release named {name!r}, and a release never changes. Choose another name.")
    if not corpus.size:
        raise GoldsiftError("There is nothing to release yet. Import a treebank or tweets first.")
    if leaving := corpus.sources.filter(leaving=True).first():
        raise GoldsiftError(f"{leaving.name} is only partly deleted. Let that job finish, or try it again, first.")


def freeze(run: Run, name: str) -> str:
    release = Release.objects.filter(corpus=run.corpus, name=name, job_id=run.job.pk).first() or _make(run, name)
    run.result = {"release": name}
    notes = [f"Released {name}, with {counted(release.card['sentences'], 'sentence')}."]
    for layer in release.card["layers"].values():
        if count := layer["undecided_sentences"]:
            notes.append(f"{layer['title']}: {counted(count, 'sentence')} still undecided.")
    return "\n".join(notes)


def _make(run: Run, name: str) -> Release:
    _check(run.corpus, name)
    scratch = releases_folder(run.corpus.pk) / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)  # what a killed run left
    scratch.mkdir(parents=True)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        full, bare = Path(folder, "full.zip"), Path(folder, "standoff.zip")
        while not (release := _draft(run, name, full, bare)):
            triage(run)
        release.digest, release.standoff_digest = checksum(full), checksum(bare)
        move_durably(full, release.path)
        move_durably(bare, release.standoff_path)
    with run.batch():
        release.save()
    return release


def _draft(run: Run, name: str, full_path: Path, bare_path: Path) -> Release | None:
    """None while the decisions lag behind the lexicon or the settings."""
    with snapshot() as outside:

        def progress(fraction: float, message: str) -> None:
            with outside():
                run.progress(fraction, message)

        corpus = Corpus.objects.get(id=run.corpus.pk)
        if corpus.triaged_revision < corpus.revision:
            return None
        earlier = Release.objects.filter(corpus=corpus).order_by("id").values_list("placement", flat=True).last() or {}
        contents, folder = Contents(corpus, Placement(**earlier), progress), f"{corpus.name}-{name}"
        with new_archive(full_path, folder) as full, new_archive(bare_path, f"{folder}-standoff") as bare:
            card = contents.write(name, full, bare)
    placement = asdict(contents.division.placement)
    return Release(corpus=corpus, name=name, job_id=run.job.pk, card=card, files=full.files, placement=placement)
