"""Spans on reviewers' pages: shown in their sentence, and edited as a list of choices."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.http import QueryDict

from annotator.errors import GoldsiftError
from annotator.text.sentence import Span, Tokens

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Word(NamedTuple):
    text: str
    marked: bool
    differs: bool


def marked_words(tokens: list[str], spans: Iterable[Span], differing: Collection[int] = ()) -> list[Word]:
    marked = {index for span in spans for index in span.tokens}
    return [Word(token, index in marked, index in differing) for index, token in enumerate(tokens)]


def span_words(tokens: list[str], indices: Sequence[int]) -> str:
    """With an ellipsis for each gap."""
    return " ".join(
        ("… " if n and index > indices[n - 1] + 1 else "") + tokens[index] for n, index in enumerate(indices)
    )


def told_apart(tokens: list[str], spans: Sequence[Span]) -> list[str]:
    """Where two spans would read alike, their repeated words are numbered: "was₁ … to", "was₂ … to"."""
    readings = Counter(span_words(tokens, span.tokens) for span in spans)
    places = {index for span in spans if readings[span_words(tokens, span.tokens)] > 1 for index in span.tokens}
    repeats, seen, shown = Counter(tokens[index] for index in places), Counter[str](), list(tokens)
    for index in sorted(places):
        if repeats[word := tokens[index]] > 1:
            seen[word] += 1
            shown[index] = word + str(seen[word]).translate(_SUBSCRIPTS)
    return shown


def describe_span(tokens: list[str], span: Span) -> str:
    tag = f" ({span.tag})" if span.tag not in ("PV", "ENT", "ill-OOV") else ""
    return span_words(tokens, span.tokens) + tag + (f" → {span.normal}" if span.normal else "")


def choices(tokens: list[str], offered: Iterable[Span], ticked: Collection[Tokens]) -> list[dict[str, Any]]:
    """The editor's rows. Of spans with the same tokens, the last gives the tag."""
    return [
        {"key": " ".join(map(str, key)), "words": span_words(tokens, key), "span": span, "ticked": key in ticked}
        for key, span in sorted({span.tokens: span for span in offered}.items())
    ]


def read_number(text: str | None) -> int:
    if not (text and text.isascii() and text.isdigit() and len(text) < 19):
        raise GoldsiftError("The form was incomplete. Reload the page and try again.")
    return int(text)


def read_tokens(text: str) -> Tokens:
    return tuple(map(read_number, text.split()))


def read_spans(form: QueryDict) -> list[Span]:
    """The ticked rows, and the words picked for a new span."""
    rows = {key: read_tokens(key) for key in form.getlist("span")}
    if picked := form.getlist("word"):
        rows["new"] = tuple(map(read_number, picked))
    return [Span(tokens, form.get(f"tag {key}", ""), form.get(f"normal {key}") or None) for key, tokens in rows.items()]
