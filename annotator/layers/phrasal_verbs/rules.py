"""The rule table of Komai, Shindo and Matsumoto (2015), and the questions it leaves for people."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from annotator.layers.settings import Settings
from annotator.text.sentence import Tokens

ACCEPT, REJECT, ASK = VERDICTS = ("accept", "reject", "ask")


class Row(NamedTuple):
    direct: bool
    adjacent: bool | None  # None: either
    label: str
    verdict: str
    reason: str


ROWS = {
    1: Row(True, None, "prt", ACCEPT, "The tree calls it a particle of this verb."),
    2: Row(False, None, "prt", REJECT, "The tree calls it a particle of another word."),
    3: Row(True, True, "prep", ACCEPT, "The preposition depends on the verb and comes straight after it."),
    4: Row(False, True, "prep", ASK, "The preposition comes straight after the verb but depends on another word."),
    5: Row(True, False, "prep", ASK, "The preposition depends on the verb, but other words come between them."),
    6: Row(False, False, "prep", REJECT, "The preposition depends on another word and stands apart from the verb."),
    7: Row(True, None, "other", ASK, "It depends on the verb, but neither as a particle nor as a preposition."),
    8: Row(False, None, "other", REJECT, "It depends on another word, neither as a particle nor as a preposition."),
}


class Scheme(NamedTuple):
    tags: tuple[str, ...]
    verdicts: dict[int, str]  # where it differs from the paper


SCHEMES = {"broad": Scheme(("PV",), {}), "parseme": Scheme(("VPC.full", "VPC.semi", "IAV"), {3: ASK})}

_ROW_OF = {
    (row.direct, adjacent, row.label): number
    for number, row in ROWS.items()
    for adjacent in (True, False)
    if row.adjacent in (None, adjacent)
}


def row_number(direct: bool, adjacent: bool, label: str) -> int:
    return _ROW_OF[direct, adjacent, label]


def rule_table(settings: Settings) -> dict[int, str]:
    """Each row's verdict in this corpus."""
    paper = {number: row.verdict for number, row in ROWS.items()}
    return paper | SCHEMES[settings.scheme].verdicts | {int(row): v for row, v in settings.verdicts.items()}


def default_tag(scheme: str, label: str) -> str:
    """The tag of an instance whose last particle has this label, where nobody chose one."""
    if scheme == "broad":
        return "PV"
    return "IAV" if label == "prep" else "VPC.full"


def overlapping(spans: Iterable[Tokens]) -> list[list[Tokens]]:
    """The connected groups of spans that share tokens, in reading order."""
    groups: list[tuple[set[int], list[Tokens]]] = []
    for span in spans:
        covered, members = set(span), [span]
        for group in [group for group in groups if not group[0].isdisjoint(span)]:
            groups.remove(group)
            covered |= group[0]
            members += group[1]
        groups.append((covered, members))
    return sorted(sorted(members) for _, members in groups)


def questions(verdicts: Mapping[Tokens, str]) -> list[list[Tokens]]:
    """A sentence's groups of accepted or asked instances, except an accepted one that stands alone."""
    groups = overlapping(tokens for tokens, verdict in verdicts.items() if verdict != REJECT)
    return [group for group in groups if len(group) > 1 or verdicts[group[0]] == ASK]


def contested(verdicts: Mapping[Tokens, str]) -> set[Tokens]:
    """The instances that are part of a question."""
    return {tokens for group in questions(verdicts) for tokens in group}
