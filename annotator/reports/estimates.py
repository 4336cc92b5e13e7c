"""What the spot checks say about a corpus. The cost depends on how many there are, never on the corpus's size."""

from collections import Counter
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Sum

from annotator.layers.base import RULE, TREEBANK, TRUSTED
from annotator.layers.catalogue import LAYERS
from annotator.layers.phrasal_verbs.rules import ASK, rule_table
from annotator.models import Corpus, Draw, Item, Lease
from annotator.sampling.estimates import Estimate, checks_needed, estimate_quality, rule_accuracies
from annotator.sampling.strata import UNREAD, Check, Frame, Moment, Stratum
from annotator.services import tallies

MARGIN = 0.05


def estimate(corpus: Corpus, layer: str) -> Estimate | None:
    """Precision, recall and F, each with `value`, `low` and `high`. None while the layer is not checked yet."""
    sample = Sample(corpus, layer)
    return estimate_quality(sample.frame, sample.checks)


class Sample:
    """A layer's population and its checks, each read when it is first needed."""

    def __init__(self, corpus: Corpus, layer: str) -> None:
        self.corpus, self.layer = corpus, layer
        self.has_rules = LAYERS[layer].source_kind == TREEBANK

    def _tally(self, topic: str) -> dict[tuple[Any, ...], int]:
        return {key[1:]: count for key, count in tallies.read(self.corpus, topic).items() if key[0] == self.layer}

    @cached_property
    def _instances(self) -> dict[tuple[Any, ...], int]:
        return self._tally("instances")

    @cached_property
    def _units(self) -> Counter[str]:
        """By origin: matched instances, or tweets."""
        units = Counter[str]()
        if not self.has_rules:
            units.update({origin: count for (origin,), count in self._tally("sentences").items()})
        for (rule, origin, _), count in self._instances.items():
            units[origin] += count if rule else 0
        return units

    @cached_property
    def _automatic(self) -> dict[Stratum, int]:
        sizes = {Stratum(*key): count for key, count in self._tally("confidence").items()}
        for (rule, origin, decision), count in self._instances.items():
            if origin == RULE:
                sizes[Stratum(RULE, rule, decision)] = count
        return sizes

    @cached_property
    def frame(self) -> Frame:
        sizes = dict(self._automatic)
        if self.has_rules:
            total = self.corpus.sources.filter(kind=TREEBANK).aggregate(total=Sum("size"))["total"] or 0
            sizes[UNREAD] = total - sum(n for (origin,), n in self._tally("sentences").items() if origin in TRUSTED)
        return Frame(
            sizes,
            positives=sum(count for (_, _, decision), count in self._instances.items() if decision),
            trusted=sum(self._units[origin] for origin in TRUSTED),
            extent=self._units.total(),
        )

    @cached_property
    def checks(self) -> list[Check]:
        skipped = Exists(Lease.objects.filter(item=OuterRef("item"), state=Lease.SKIPPED))
        draws = Draw.objects.filter(corpus=self.corpus, layer=self.layer).order_by("item_id")
        checks = []
        for key, moment, marked, rule, options, answer, state, was_skipped in draws.values_list(
            "stratum", "moment", "marked", "rule", "item__options", "item__answer", "item__state", skipped
        ):
            stratum, found = Stratum(*key), None
            if answer is not None:
                whole = stratum.decision is None
                found = frozenset(tuple(span["tokens"]) for span in answer if whole or span["tokens"] in options)
            stalled = found is None and (was_skipped or state == Item.DISPUTED)
            checks.append(Check(stratum, Moment(*moment), frozenset(map(tuple, marked)), rule, found, stalled))
        return checks

    @property
    def automatic(self) -> int:
        return sum(self._automatic.values())

    def report(self, margin: float = MARGIN) -> dict[str, Any]:
        """What `status --json` prints under each layer's "estimate"."""
        frame, checks = self.frame, self.checks
        quality = estimate_quality(frame, checks)
        read = sum(check.stratum == UNREAD and check.found is not None for check in checks)
        lexicon_only = self.has_rules and not read and frame.sizes[UNREAD] > 0
        report = {
            "state": "estimated" if quality else "not checked yet" if self.automatic else "nothing to check",
            "automatic_decisions": self.automatic,
            "undecided_left_out": self._units[""],
            "checks_answered": sum(check.found is not None for check in checks) - read,
            "checks_skipped_or_disputed": sum(check.stalled for check in checks),
            **{name: quality and getattr(quality, name)._asdict() for name in ("precision", "recall", "f")},
            "recall_covers": "lexicon matches only" if lexicon_only else "the whole text",
            "wanted_margin": margin,
            "more_checks_needed": quality and checks_needed(frame, checks, margin),
        }
        if not self.has_rules:
            return report
        waiting = sum(check.stratum == UNREAD for check in checks) - read
        sentences = {"sentences_read": read, "sentences_waiting": waiting, "sentences_unread": frame.sizes[UNREAD]}
        return report | sentences | {"rule_threshold": self.corpus.settings.rule_threshold, "rules": self._rules()}

    def _rules(self) -> list[dict[str, Any]]:
        settings = self.corpus.settings
        table = rule_table(settings)
        judged = rule_accuracies(self.frame, self.checks, table, settings.rule_threshold)
        left = Counter[int]()
        for (rule, origin, _), count in self._instances.items():
            left[rule] += count if origin and origin not in TRUSTED else 0
        rows = []
        for row, verdict in table.items():
            if verdict != ASK:
                found = judged.get(row)
                rows.append(
                    {
                        "rule": row,
                        "verdict": verdict,
                        "automatic_decisions": left[row],
                        "checks": found.checks if found else 0,
                        **dict(zip(("accuracy", "low", "high"), found.accuracy if found else [None] * 3, strict=True)),
                        "flagged": bool(found and found.flagged and left[row]),
                    }
                )
        return rows
