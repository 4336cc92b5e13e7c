"""A corpus's versions: their folders, which one is live, and each as a zip file."""

import json
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from django.db import transaction
from django.db.models import QuerySet

from annotator.errors import GoldsiftError
from annotator.models import Corpus
from ml.detectors.base import Detector
from ml.detectors.catalogue import load_detector, save_detector
from ml.models import Version, models_folder

DETECTOR, TRIAL, SENTENCES = "detector", "trial", "sentences.json"
KEPT = 20
"""Versions of a layer that keep their files, besides the live one."""
SCRATCH_SECONDS = 24 * 3600


def versions_of(corpus: Corpus, layer: str) -> QuerySet[Version]:
    """The newest first."""
    return Version.objects.filter(corpus=corpus, layer=layer).defer("errors").order_by("-number")


def live_version(corpus: Corpus, layer: str) -> Version | None:
    return versions_of(corpus, layer).filter(live=True).first()


def find_version(corpus: Corpus, layer: str, number: int) -> Version | None:
    return versions_of(corpus, layer).filter(number=number).first()


def has_files(version: Version) -> bool:
    return bool(version.folder_name) and version.folder.is_dir()


def files_of(version: Version, part: str = DETECTOR) -> Path:
    if not has_files(version):
        raise GoldsiftError(f"The files of version {version.number} for {version.layer} are gone. Train a new version.")
    return version.folder / part


def open_version(version: Version, part: str = DETECTOR) -> Detector:
    return load_detector(files_of(version, part))


def trial_sentences(version: Version) -> set[int]:
    """The ids of the sentences that the trial learned from."""
    return set(json.loads(files_of(version, SENTENCES).read_bytes())[TRIAL])


def scratch_folder(corpus: Corpus) -> Path:
    """A new folder that every worker can read. It is cleared away after a day."""
    (root := models_folder(corpus.id) / "scratch").mkdir(parents=True, exist_ok=True)
    for old in root.iterdir():
        if old.name[:10] < str(int(time.time() - SCRATCH_SECONDS)):
            shutil.rmtree(old, ignore_errors=True)
    return Path(tempfile.mkdtemp(prefix=f"{int(time.time())}-", dir=root))


@contextmanager
def draft_folder(corpus: Corpus) -> Iterator[Path]:
    folder = scratch_folder(corpus)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_files(folder: Path, parts: Mapping[str, tuple[Detector | None, Iterable[int]]]) -> None:
    """Each part is a detector and the ids of the sentences that it learned from."""
    for part, (detector, _) in parts.items():
        if detector:
            save_detector(detector, folder / part)
    (folder / SENTENCES).write_text(json.dumps({part: list(ids) for part, (_, ids) in parts.items()}))


def publish(version: Version, draft: Path, live: bool) -> None:
    """Call it in a transaction. The folder moves first, so a row always has whole files."""
    latest = versions_of(version.corpus, version.layer).first()
    version.number = latest.number + 1 if latest else 1
    version.folder_name = f"{version.layer}-{version.number}-{draft.name}"
    draft.rename(version.folder)
    version.save()
    if live:
        make_live(version)


@transaction.atomic
def make_live(version: Version) -> None:
    files_of(version)
    Corpus.objects.select_for_update(no_key=True).get(id=version.corpus.id)
    versions_of(version.corpus, version.layer).filter(live=True).update(live=False)
    Version.objects.filter(id=version.id).update(live=True)
    version.live = True


def prune(corpus: Corpus, layer: str) -> None:
    """Remove the files of old versions, and any that a killed job left. Only the layer's training job may call it."""
    versions = versions_of(corpus, layer)
    versions.filter(live=False, id__in=list(versions.values_list("id", flat=True)[KEPT:])).update(folder_name="")
    kept = set(versions.values_list("folder_name", flat=True))
    for folder in models_folder(corpus.id).glob(f"{layer}-*"):
        if folder.name not in kept:
            shutil.rmtree(folder, ignore_errors=True)


def zipped(version: Version) -> IO[bytes]:
    """A temporary file that `ml.load_detector` opens."""
    folder = files_of(version)
    spool = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    with zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    spool.seek(0)
    return spool
