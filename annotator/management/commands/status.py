import json
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from annotator.errors import GoldsiftError
from annotator.management.base import CorpusCommand
from annotator.reports import estimate_words as words
from annotator.reports.estimates import MARGIN
from annotator.reports.progress import Summary, summary
from annotator.services.corpora import find_corpus
from annotator.wording import counted


class Command(CorpusCommand):
    help = "Print a corpus's counts and progress."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", dest="as_json")
        parser.add_argument(
            "--margin", type=float, default=MARGIN, help="count the spot checks that would narrow F to this, either way"
        )

    def handle(self, *, corpus: str, as_json: bool, margin: float, **_: Any) -> None:
        if not 0 < margin <= 0.5:
            raise GoldsiftError(f"--margin must be above 0 and at most 0.5, not {margin:g}. For ±3 points, give 0.03.")
        report = summary(find_corpus(corpus), margin)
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
        yield from (f"  {line}" for line in _estimate(layer["estimate"]) if line)
        if "routing" in layer:
            yield f"  {layer['routing']['message']}"


def _estimate(report: Summary) -> Iterator[str]:
    yield from (words.headline(report), *words.caveats(report), words.advice(report))
    for rule in report.get("rules", ()):
        if rule["flagged"]:
            yield f"{words.warning(rule, report['rule_threshold'])} To ask people, configure rule{rule['rule']}=ask."


def _decisions(counts: Summary) -> str:
    return "{instances:,} instances, {positive:,} positive, {negative:,} negative, {undecided:,} undecided".format(
        **counts
    )


def _origins(counts: dict[str, int]) -> str:
    return ", ".join(f"{origin} {count:,}" for origin, count in counts.items() if count) or "nothing yet"
