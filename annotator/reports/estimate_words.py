"""An estimate in words, for the dashboard and `status` alike. Each function takes part of `Sample.report`."""

from collections.abc import Mapping
from math import ceil, floor
from typing import Any

from annotator.layers.phrasal_verbs.rules import ACCEPT
from annotator.wording import counted

Report = Mapping[str, Any]


def span(interval: Report) -> str:
    """Rounded outwards, so that it never looks narrower than it is."""
    return f"{floor(round(interval['low'] * 100, 6))} to {ceil(round(interval['high'] * 100, 6))}%"


def headline(report: Report) -> str:
    if not report["f"]:
        return "Accuracy: not checked yet." if report["automatic_decisions"] else "No automatic decisions to check."
    names = {"precision": "precision", "recall": "recall", "f": "F"}
    scores = ", ".join(f"{name} {report[key]['value']:.0%} ({span(report[key])})" for key, name in names.items())
    return f"Estimated {scores}: 95% intervals from {counted(report['checks_answered'], 'spot check')}."


def caveats(report: Report) -> list[str]:
    if not report["f"]:
        return []
    said = []
    if report["recall_covers"] != "the whole text":
        said.append(f"Recall covers {report['recall_covers']}.")
    if count := report["undecided_left_out"]:
        said.append(
            f"This leaves out {counted(count, 'undecided instance' if 'rules' in report else 'undecided tweet')}."
        )
    if count := report["checks_skipped_or_disputed"]:
        said.append(f"The intervals are wider for {counted(count, 'skipped or disputed check')}.")
    return said


def advice(report: Report) -> str:
    if not report["f"]:
        return ""
    more, margin = report["more_checks_needed"], f"±{report['wanted_margin'] * 100:g} points"
    if more is None:
        return f"Narrowing F to {margin} takes more whole sentences read."
    return f"About {counted(more, 'more check')} would narrow F to {margin}." if more else f"F is within {margin}."


def warning(rule: Report, threshold: float) -> str:
    fault = "accepts too much" if rule["verdict"] == ACCEPT else "rejects too much"
    return (
        f"Rule {rule['rule']} {fault}. In {counted(rule['checks'], 'spot check')} people agreed with it "
        f"{rule['accuracy']:.0%} of the time ({span(rule)}), and this corpus asks for {threshold:.0%}."
    )
