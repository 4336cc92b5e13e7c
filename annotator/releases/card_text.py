"""The data card in Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotator.layers.base import ORIGINS
from annotator.releases.card import Card
from annotator.releases.splits import TELLING_WORDS
from annotator.reports import estimate_words
from annotator.wording import counted

_MARKUP = re.compile(r"[\\`*\[\]<>|&]|(?<![^\W_])_|_(?![^\W_])")


def card_markdown(card: Card) -> str:
    blocks = [
        f"# {_plain(card['corpus'])} {_plain(card['name'])}",
        f"{counted(card['sentences'], 'sentence')}, frozen on {card['created'][:10]} with Goldsift {card['goldsift']}.",
        *(block for layer in card["layers"].values() for block in _layer(card, layer)),
        *_splits(card),
        "## Sources",
        "Each source's licence still applies to its text, and imported labels are the work of its annotators.",
        _table(
            ["File", "Kind", "Sentences", "SHA-256"],
            ([each["name"], each["kind"], each["sentences"], each["sha256"]] for each in card["sources"]),
        ),
        "## Using it",
        "`sha256sum -c SHA256SUMS` checks the files. The stand-off form has the labels without the text. To lay them "
        "on your own copy of the sources, run `goldsift apply_standoff STANDOFF.zip FILE... -o corpus.jsonl`.",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _layer(card: Card, layer: dict[str, Any]) -> Iterator[str]:
    settings, estimate = card["settings"], layer["estimate"]
    yield f"## {layer['title']}"
    if layer["rules"]:
        candidates, tags = counted(card["candidates"], "candidate"), ", ".join(layer["tags"])
        yield f"The scheme is {settings['scheme']} ({tags}), and the lexicon has {candidates}."
    if layer["conventions"]:
        yield f"Annotators were told: {_plain(' '.join(layer['conventions']))}"
    yield f"Still undecided: {layer['undecided_sentences']:,} of {counted(layer['sentences'], 'sentence')}."
    rows = {"Spans marked": "spans_by_origin", "Sentences read in full": "read_in_full_by_origin"}
    if layer["rules"]:
        rows["Instances decided"] = "decisions_by_origin"
    yield _table(["By origin", *ORIGINS], ([title, *layer[key].values()] for title, key in rows.items()))
    yield f"**Agreement.** {_agreement(layer)}"
    yield f"**Spot checks.** {_accuracy(estimate)}"
    for rule in estimate.get("rules", ()):
        yield estimate_words.warning(rule, estimate["rule_threshold"]) if rule["flagged"] else ""
    if layer["rules"]:
        yield (
            "**Rule table.** Each match of a candidate falls in one row, by whether the particle depends directly on "
            "the verb, whether it is adjacent, and its label. The verdict holds unless something else decided."
        )
        columns = ["rule", "direct", "adjacent", "label", "verdict", "positive", "negative", "undecided"]
        yield _table([name.title() for name in columns], ([rule[name] for name in columns] for rule in layer["rules"]))


def _agreement(layer: dict[str, Any]) -> str:
    people = counted(layer["annotators"], "annotator")
    if not (scores := layer["agreement"]):
        return "Not measured, since no item was answered by two people."
    names = {"alpha": "Krippendorff's alpha", "kappa": "mean pairwise kappa", "span_f": "span F"}
    figures = (f"{name} {'undefined' if scores[key] is None else f'{scores[key]:.2f}'}" for key, name in names.items())
    return f"{', '.join(figures)}, before adjudication, on {counted(scores['items'], 'shared item')}; {people} in all."


def _accuracy(estimate: dict[str, Any]) -> str:
    if estimate["f"]:
        return " ".join([estimate_words.headline(estimate), *estimate_words.caveats(estimate)])
    return f"Accuracy is not checked. Rules and models made {counted(estimate['automatic_decisions'], 'decision')}."


def _splits(card: Card) -> Iterator[str]:
    yield "## Splits"
    yield _table(
        ["Split", "Sentences", "Tokens", *(layer["title"] for layer in card["layers"].values())],
        ([name, s["sentences"], s["tokens"], *s["spans"].values()] for name, s in card["splits"].items()),
    )
    notes = [
        "A document, or a tweet that stands alone, keeps its split in every release of this corpus.",
        "These splits do not follow any that the sources had.",
    ]
    if card["cut_documents"]:
        notes.append("There were too few documents for three splits, so they were cut into passages.")
    if empty := [name for name, split in card["splits"].items() if not split["sentences"]]:
        notes.append(f"There is too little distinct text to fill {' and '.join(empty)}.")
    if count := card["texts_in_several_splits"]["short"]:
        notes.append(f"Sentences of under {TELLING_WORDS} words that recur in more than one split: {count:,}.")
    if count := card["texts_in_several_splits"]["other"]:
        notes.append(f"Other texts that recur across splits, because nothing placed earlier moves: {count:,}.")
    yield " ".join(notes)
    if card["omitted"]:
        yield "The `jsonl` files have every sentence. These files cannot hold some:"
        rows = ([name, count, why] for name, reasons in card["omitted"].items() for why, count in reasons.items())
        yield _table(["File", "Left out", "Why"], rows)


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _cell(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {True: "yes", False: "no", None: "either"}[value]
    return f"{value:,}" if isinstance(value, int) else _plain(value)


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in (header, ["---"] * len(header), *rows))
