"""What changed from one release to another."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import IO, Any

import orjson

from annotator.layers.catalogue import LAYERS
from annotator.models import Release
from annotator.releases.archive import member_lines
from annotator.releases.card import Card
from annotator.releases.contents import WHOLE
from annotator.releases.scratch import Entry, paired

Json = dict[str, Any]

KINDS = {
    "added": "Spans added",
    "removed": "Spans removed",
    "relabelled": "Spans with another tag or normal form",
    "origin": "Spans with only another origin",
    "decided": "Sentences now decided",
    "reopened": "Sentences undecided again",
}


class Diff:
    """`summary` is complete once `sentences` has been read to its end."""

    def __init__(self, old: Release, new: Release) -> None:
        self.old, self.new = old, new
        self._sentences = Counter[str]()
        self._layers: dict[str, Counter[str]] = defaultdict(Counter)

    def sentences(self) -> Iterator[Json]:
        """Each one that differs. The changes of an added or removed sentence are not listed or counted."""
        for before, after in self._differing():
            changes = list(_changes(before, after)) if before and after else []
            if changes or not (before and after):
                state = "changed" if changes else "added" if after else "removed"
                self._sentences[state] += 1
                for change in changes:
                    self._layers[change["layer"]][change["kind"]] += 1
                shown = after or before
                yield {key: shown[key] for key in ("id", "document", "tokens")} | {"state": state, "changes": changes}

    def summary(self) -> Json:
        before, after = _facts(self.old.card), _facts(self.new.card)
        return {
            "old": self.old.name,
            "new": self.new.name,
            "sentences": {state: self._sentences[state] for state in ("changed", "added", "removed")},
            "layers": {
                name: {kind: self._layers[name][kind] for kind in KINDS} for name in LAYERS if name in self._layers
            },
            "settings": [
                {"name": key, "old": before[key], "new": after[key]}
                for key in before
                if key in after and before[key] != after[key]
            ],
            "sources_added": _sources_only_in(self.new.card, self.old.card),
            "sources_removed": _sources_only_in(self.old.card, self.new.card),
        }

    def window(self, offset: int, limit: int) -> Json:
        """The summary, with some of the sentences under "results"."""
        shown = [each for number, each in enumerate(self.sentences()) if offset <= number < offset + limit]
        return self.summary() | {"count": self._sentences.total(), "results": shown}

    def _differing(self) -> Iterator[tuple[Json, Json]]:
        """Lines that are equal and in the same place, as most are, need no parsing."""
        with tempfile.TemporaryFile() as olds, tempfile.TemporaryFile() as news:
            for old, new in zip_longest(*(member_lines(r.path, WHOLE) for r in (self.old, self.new)), fillvalue=b""):
                if old != new:
                    olds.write(old)
                    news.write(new)
            with paired(_entries(olds), _entries(news)) as pairing:
                for old, partner, same in pairing.pairs():
                    if not (partner and same):
                        yield orjson.loads(old), {}
                    if partner and partner != old:
                        yield orjson.loads(old) if same else {}, orjson.loads(partner)
                yield from (({}, orjson.loads(new)) for new in pairing.spare())


def _entries(lines: IO[bytes]) -> Iterator[Entry]:
    lines.seek(0)
    for line in lines:
        record = orjson.loads(line)
        yield Entry(f"{record['document']}\n{record['id']}", str(hash(tuple(record["tokens"]))), line)


def _changes(before: Json, after: Json) -> Iterator[Json]:
    old, new = ({(s["layer"], tuple(s["tokens"])): s for s in record["spans"]} for record in (before, after))
    for key in sorted(old.keys() | new.keys()):
        if kind := _kind(old.get(key), new.get(key)):
            yield {"layer": key[0], "kind": kind, "old": old.get(key), "new": new.get(key)}
    for layer in sorted({*before["undecided"]} ^ {*after["undecided"]}):
        yield {
            "layer": layer,
            "kind": "reopened" if layer in after["undecided"] else "decided",
            "old": None,
            "new": None,
        }


def _kind(old: Json | None, new: Json | None) -> str | None:
    if not old or not new:
        return "added" if new else "removed"
    if (old["tag"], old.get("normal")) != (new["tag"], new.get("normal")):
        return "relabelled"
    return "origin" if old["origin"] != new["origin"] else None


def _facts(card: Card) -> Json:
    facts = card["settings"] | {"candidates": card["candidates"]}
    for name, layer in card["layers"].items():
        facts[f"{name} tags"], facts[f"{name} conventions"] = ", ".join(layer["tags"]), " ".join(layer["conventions"])
        facts |= {f"rule{rule['rule']}": rule["verdict"] for rule in layer["rules"]}
    return facts


def _sources_only_in(card: Card, other: Card) -> list[str]:
    known = {source["sha256"] for source in other["sources"]}
    return [source["name"] for source in card["sources"] if source["sha256"] not in known]


def describe(change: Json, tokens: list[str]) -> str:
    """One change in words."""
    spans = [span for span in (change["old"], change["new"]) if span]
    if not spans:
        return "now decided" if change["kind"] == "decided" else "undecided again"
    words = " ".join(tokens[index] for index in spans[0]["tokens"])
    verb = "changed" if len(spans) > 1 else change["kind"]
    return f"{verb} “{words}”: {' → '.join(map(_label, spans))}"


def _label(span: Json) -> str:
    return span["tag"] + (f" “{span['normal']}”" if span.get("normal") else "") + f" ({span['origin']})"


def summary_lines(summary: Json) -> Iterable[str]:
    counts = ", ".join(f"{count:,} {state}" for state, count in summary["sentences"].items())
    yield f"Sentences from {summary['old']} to {summary['new']}: {counts}."
    for layer, kinds in summary["layers"].items():
        said = "; ".join(f"{KINDS[kind].lower()} {count:,}" for kind, count in kinds.items() if count)
        yield f"{LAYERS[layer].title}: {said}."
    for setting in summary["settings"]:
        yield f"{setting['name']}: {setting['old']} → {setting['new']}"
    for state in ("added", "removed"):
        if names := summary[f"sources_{state}"]:
            yield f"Sources {state}: {', '.join(names)}."
