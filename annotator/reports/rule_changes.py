"""What a change to the rule table would do, before it is made."""

from collections import Counter
from itertools import groupby
from operator import itemgetter

from annotator.layers.base import TRUSTED
from annotator.layers.phrasal_verbs.rules import ACCEPT, ASK, REJECT, contested, rule_table
from annotator.layers.settings import Settings
from annotator.models import Corpus
from annotator.text.sentence import PHRASAL_VERBS, Tokens

_OUTCOMES = {ACCEPT: "accepted", REJECT: "rejected", ASK: "asked"}


def preview(corpus: Corpus, proposed: Settings) -> Counter[tuple[str, str]]:
    """How many instances would move, by (from, to). Overlaps count, and what people or files decided does not."""
    tables = rule_table(corpus.settings), rule_table(proposed)
    changed = {row for row in tables[0] if tables[0][row] != tables[1][row]}
    moves: Counter[tuple[str, str]] = Counter()
    if not changed:
        return moves
    rows = corpus.instances.filter(layer=PHRASAL_VERBS).exclude(rule=None).order_by("sentence_id")
    for _, group in groupby(
        rows.values_list("sentence_id", "tokens", "rule", "origin", "decision").iterator(), itemgetter(0)
    ):
        instances = list(group)
        if changed.isdisjoint(row[2] for row in instances):
            continue
        marked = {tokens: ASK for _, tokens, _, origin, decision in instances if decision and origin in TRUSTED}
        before, after = (_outcomes({row[1]: table[row[2] or 0] for row in instances} | marked) for table in tables)
        moves.update(
            (before[t], after[t]) for _, t, _, origin, _ in instances if origin not in TRUSTED and before[t] != after[t]
        )
    return moves


def _outcomes(verdicts: dict[Tokens, str]) -> dict[Tokens, str]:
    asked = contested(verdicts)
    return {tokens: _OUTCOMES[ASK if tokens in asked else verdict] for tokens, verdict in verdicts.items()}
