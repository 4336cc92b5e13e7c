from typing import Any

from annotator.management.base import CorpusCommand
from annotator.releases.shelf import releases_of
from annotator.services.corpora import find_corpus
from annotator.wording import counted


class Command(CorpusCommand):
    help = "List a corpus's releases, with the checksum and path of each zip."

    def handle(self, *, corpus: str, **given: Any) -> None:
        releases = releases_of(find_corpus(corpus))
        for release in releases:
            size = counted(release.card["sentences"], "sentence")
            self.stdout.write(f"# {release.name}, {release.created:%Y-%m-%d}, {size}")
            self.stdout.write(f"{release.digest}  {release.path}\n{release.standoff_digest}  {release.standoff_path}")
        if not releases:
            self.note(f"There are no releases yet. Make one with `goldsift release {corpus} NAME`.")
