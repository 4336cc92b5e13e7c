import sys
from typing import Any

from django.core.management.base import CommandParser

from annotator.errors import GoldsiftError
from annotator.management.base import CorpusCommand
from annotator.models import Corpus, Source
from annotator.services.corpora import find_corpus
from annotator.services.deleting import Deletion


class Command(CorpusCommand):
    help = "Delete a corpus, or one of its files, with the labels."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--source", help="only this imported file, by its name or id")
        parser.add_argument("--confirm", metavar="NAME", help="the name of what goes; a terminal is asked for it")

    def handle(self, *, corpus: str, source: str | None, confirm: str | None, **_: Any) -> None:
        target = find_corpus(corpus)
        deletion = Deletion(target, None if source is None else _find_source(target, source))
        self.note(deletion.warning)
        if confirm is None:
            if not sys.stdin.isatty():
                raise GoldsiftError(f"Nothing was deleted. To go ahead, add --confirm {deletion.name!r}.")
            self.note("Type its name to go ahead:")
            confirm = sys.stdin.readline()
        try:
            self.finish(deletion.request(confirm, here=True))
        except GoldsiftError:
            if Corpus.objects.filter(id=target.id).exists():  # Otherwise the job went with its corpus.
                raise
        self.stdout.write(f"Deleted {deletion.name}.")


def _find_source(corpus: Corpus, wanted: str) -> Source:
    sources = list(corpus.sources.defer("particle_pairs").order_by("id"))
    found = [each for each in sources if each.name == wanted] or [each for each in sources if str(each.id) == wanted]
    if len(found) == 1:
        return found[0]
    listing = "".join(f"\n{each.id}\t{each.name}\t{each.created:%Y-%m-%d %H:%M}" for each in (found or sources)[-20:])
    raise GoldsiftError(
        f"{corpus.name} has {len(found) or 'no'} files named {wanted!r}. Give a name or an id:{listing}"
    )
