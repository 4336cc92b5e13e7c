"""The running counts behind the dashboard."""

from collections import Counter
from typing import Any

from annotator.layers.base import MODEL, Finding
from annotator.models import Corpus, Tally
from annotator.models.bulk import execute, pack_rows
from annotator.sampling.strata import stratum_of

Changes = Counter[tuple[str, tuple[Any, ...]]]
"""(topic, key) -> how far that count moves. The topics and their keys are:

instances  layer, rule row (None where no candidate matches), origin, decision
sentences  layer, origin ("" while undecided): sentences that are judged as a whole
verbs      phrase, "joined" or "split" for a positive and "" otherwise
items      layer, purpose, state
confidence layer, then a `sampling.strata.Stratum`: what a model decided
"""


def count_finding(changes: Changes, layer: str, finding: Finding, step: int) -> None:
    if finding.origin == MODEL and (stratum := stratum_of(finding)):
        changes["confidence", (layer, *stratum)] += step
    if not finding.tokens:
        changes["sentences", (layer, finding.origin)] += step
        return
    changes["instances", (layer, finding.rule if finding.matched else None, finding.origin, finding.decision)] += step
    if finding.phrase:
        shape = "joined" if finding.adjacent else "split"
        changes["verbs", (finding.phrase, shape if finding.decision else "")] += step


def count_item(changes: Changes, layer: str, purpose: str, old_state: str | None, new_state: str | None) -> None:
    for state, step in ((old_state, -1), (new_state, 1)):
        if state:
            changes["items", (layer, purpose, state)] += step


def apply(corpus: Corpus, changes: Changes) -> None:
    """Call this last in a transaction. The fixed order of rows keeps PostgreSQL from deadlocking."""
    rows = [(corpus.id, topic, key, step) for (topic, key), step in changes.items() if step]
    table = Tally._meta.db_table
    execute(
        f'INSERT INTO {table} (corpus_id, topic, "key", "count") VALUES (%s, %s, %s, %s) '
        f'ON CONFLICT (corpus_id, topic, "key") DO UPDATE SET "count" = {table}."count" + excluded."count"',
        sorted(pack_rows(Tally, ("corpus", "topic", "key", "count"), rows)),  # type: ignore[type-var]
    )


def read(corpus: Corpus, topic: str) -> Counter[tuple[Any, ...]]:
    rows = Tally.objects.filter(corpus=corpus, topic=topic).values_list("key", "count")
    return Counter({tuple(key): count for key, count in rows if count})
