"""The rows of the detector benchmark, printed as a Markdown table."""

from typing import NamedTuple

from ml.detectors.evaluation import Result

HEADER = (
    "| Task | Detector | P | R | F | 95% interval | Sentences a CPU second | Note |\n|---|---|---|---|---|---|---|---|"
)


class Row(NamedTuple):
    task: str
    detector: str
    result: Result
    note: str = ""

    def __str__(self) -> str:
        counts, (low, high), seconds = self.result.counts, self.result.interval, self.result.seconds
        scores = [f"{100 * score:.1f}" for score in (counts.precision, counts.recall, counts.f)]
        speed = f"{len(self.result.predictions) / seconds:,.0f}" if seconds else ""
        cells = [self.task, self.detector, *scores, f"{100 * low:.1f} to {100 * high:.1f}", speed, self.note]
        return f"| {' | '.join(cells)} |"
