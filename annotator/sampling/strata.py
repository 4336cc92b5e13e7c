"""The population that spot checks sample, and one check."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotator.layers.base import MODEL, RULE, TRUSTED, Finding
from annotator.text.sentence import Tokens

BANDS = (0.0, 0.5, 0.75, 0.9, 0.98, 1.0)
"""The edges of a model's confidence bands."""

Errors = tuple[int, int]
"""Spans wrongly marked, and spans missed."""

RIGHT: Errors = (0, 0)


class Stratum(NamedTuple):
    """A rule's decisions by row, or a model's by confidence. Where `decision` is None the unit is a whole sentence."""

    origin: str
    rule: int | None = None
    decision: bool | None = None
    band: int | None = None

    @property
    def family(self) -> "Stratum":
        """Strata that share their checks. What a check found in a row stays true when the row's verdict changes."""
        return Stratum(RULE, self.rule) if self.origin == RULE else self

    @property
    def error(self) -> Errors:
        """What a wrong unit typically costs."""
        return int(self != UNREAD and self.decision is not False), int(self.decision is not True)


UNREAD = Stratum("lexicon")
"""Treebank sentences that nobody has read in full. They hide the verbs that the lexicon lacks."""


def stratum_of(finding: Finding) -> Stratum | None:
    """None unless the finding is a unit: an instance that a rule or a model decided, or a tweet that a model did."""
    if finding.origin == RULE:
        return Stratum(RULE, finding.rule, finding.decision)
    if finding.origin != MODEL or (finding.tokens and not finding.matched):
        return None
    probability, decision = finding.probability or 0.0, finding.decision if finding.tokens else None
    return Stratum(MODEL, None, decision, bisect(BANDS[1:-1], 1 - probability if decision is False else probability))


class Frame(NamedTuple):
    """One layer of a corpus as it stands."""

    sizes: Mapping[Stratum, int]
    positives: int  # every marked span, whoever decided it
    trusted: int  # units that people or files decided, which is what a model learns from
    extent: int  # all units, which grows with the text and the lexicon

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> "Frame":
        """Count a layer's findings. A database has the same counts in its tallies."""
        findings = list(findings)
        units = [f for f in findings if f.matched] or [f for f in findings if not f.tokens]
        return cls(
            Counter(filter(None, map(stratum_of, units))),
            positives=sum(finding.decision is True for finding in findings),
            trusted=sum(unit.origin in TRUSTED for unit in units),
            extent=len(units),
        )


class Moment(NamedTuple):
    """Enough of the frame at a draw to tell later how far things have moved."""

    size: int  # of the stratum, with its answered checks counted back in
    trusted: int
    extent: int


class Check(NamedTuple):
    stratum: Stratum
    moment: Moment
    marked: frozenset[Tokens]  # the verdict at the draw; for an unread sentence, every instance that was known
    rule: int | None = None
    found: frozenset[Tokens] | None = None  # what people marked in the unit; None until they agree
    stalled: bool = False  # skipped or disputed, and so perhaps harder than those that were answered

    def errors(self, stratum: Stratum) -> Errors:
        """Of an answered check, as evidence about a stratum of its family."""
        found = self.found or frozenset()
        if stratum.decision is not None:
            return RIGHT if stratum.decision == bool(found) else stratum.error
        return 0 if stratum == UNREAD else len(self.marked - found), len(found - self.marked)


def by_family(checks: Iterable[Check]) -> dict[Stratum, list[Check]]:
    groups: dict[Stratum, list[Check]] = {}
    for check in checks:
        groups.setdefault(check.stratum.family, []).append(check)
    return groups


def moment_of(frame: Frame, stratum: Stratum, earlier: Iterable[Check]) -> Moment:
    """`earlier` are the checks of the stratum's family."""
    answered = sum(check.found is not None for check in earlier)
    return Moment(frame.sizes.get(stratum, 0) + answered, frame.trusted, frame.extent)
