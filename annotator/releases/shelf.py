"""Finding releases, and handing out their files."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from django.db.models import QuerySet

from annotator.errors import GoldsiftError
from annotator.models import Corpus, Release
from annotator.releases.archive import member_lines, readable
from annotator.releases.card import README


def releases_of(corpus: Corpus) -> QuerySet[Release]:
    """Newest first."""
    return Release.objects.filter(corpus=corpus).defer("placement").order_by("-id")


def find_release(corpus: Corpus, name: str) -> Release:
    if release := releases_of(corpus).filter(name=name).first():
        return release
    known = ", ".join(releases_of(corpus).values_list("name", flat=True)) or "none yet"
    raise GoldsiftError(f"There is no release named {name!r}. The releases are: {known}.")


def open_zip(release: Release, *, standoff: bool) -> IO[bytes]:
    with readable(path := release.standoff_path if standoff else release.path):
        return path.open("rb")


def file_chunks(release: Release, name: str) -> Iterator[bytes]:
    """One file of the full zip. A zip that is lost shows now, before a download begins."""
    lines = member_lines(release.path, name)
    return chain(list(islice(lines, 1)), iter(lambda: b"".join(islice(lines, 200)), b""))


def readme(release: Release) -> str:
    return b"".join(member_lines(release.path, README)).decode()
