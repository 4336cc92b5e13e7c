import json
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from annotator.management.base import CorpusCommand
from annotator.reports.progress import Summary, summary
from annotator.services.corpora import find_corpus
from annotator.wording import counted


class Command(CorpusCommand):
    help = "Print a corpus's counts and progress."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, corpus: str, as_json: bool, **_: Any) -> None:
        report = summary(find_corpus(corpus))
        self.stdout.write(json.dumps(report, indent=2) if as_json else "\n".join(_lines(report)))


def _lines(report: Summary) -> Iterator[str]:
    sizes = counted(report["sentences"], "sentence"), counted(report["candidates"], "candidate")
    yield f"{report['corpus']}: {', '.join(sizes)}"
    if report["triage_pending"]:
        yield "A change to the lexicon or settings is still being applied."
    for layer in report["layers"].values():
        yield f"\n{layer['title']}"
        if "rules" in layer:
            yield f"  {_decisions(layer)}"
            yield f"  decided by: {_origins(layer['by_origin'])}"
            for row in layer["rules"]:
                yield f"  rule {row['rule']} ({row['verdict']}): {_decisions(row)}"
        else:
            yield "  {sentences:,} tweets, {unread:,} undecided, {positive:,} spans marked".format(**layer)
            yield f"  decided by: {_origins(layer['read_in_full'])}"
        yield "  queue: {open:,} open, {done:,} done, {disputed:,} for review".format(**layer["queue"])


def _decisions(counts: Summary) -> str:
    return "{instances:,} instances, {positive:,} positive, {negative:,} negative, {undecided:,} undecided".format(
        **counts
    )


def _origins(counts: dict[str, int]) -> str:
    return ", ".join(f"{origin} {count:,}" for origin, count in counts.items() if count) or "nothing yet"
