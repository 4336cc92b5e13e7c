"""Every decision as an expression in a context, so that like can be compared with like."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotator.layers.phrasal_verbs.matching import describe
from annotator.text.sentence import NONSTANDARD, PHRASAL_VERBS, Tokens
from ml.detectors.base import Example, Prediction

MARKED, UNMARKED = "marked", ""


class Occurrence(NamedTuple):
    example: int
    tokens: Tokens
    expression: str
    label: str  # UNMARKED, MARKED or an entity's type
    construction: str  # contexts are alike when this is the same, and more so when the neighbours are
    before: str
    after: str
    belief: float | None  # the detector's probability that it should be marked


def occurrences(layer: str, examples: Sequence[Example], guesses: Sequence[Prediction | None]) -> list[Occurrence]:
    pairs = list(enumerate(zip(examples, guesses, strict=True)))
    if layer == PHRASAL_VERBS:
        return [found for number, (example, guess) in pairs for found in _verbs(number, example, guess)]
    marked = {_words(example, span.tokens) for example in examples for span in example.spans}
    lengths = sorted({expression.count(" ") + 1 for expression in marked})
    return [
        found
        for number, (example, guess) in pairs
        if example.complete
        for found in _stretches(number, example, guess, marked, lengths, typed=layer != NONSTANDARD)
    ]


def _verbs(number: int, example: Example, guess: Prediction | None) -> Iterator[Occurrence]:
    scores, positives = guess.scores if guess else {}, {span.tokens for span in example.spans}
    seen = scores if example.complete else ()
    for tokens in sorted({*positives, *example.negatives, *seen}):
        match = describe(example.sentence, tokens)
        label = MARKED if tokens in positives else UNMARKED
        yield Occurrence(
            number, tokens, match.phrase, label, str(match.rule), *_neighbours(example, tokens), scores.get(tokens)
        )


def _stretches(
    number: int, example: Example, guess: Prediction | None, marked: set[str], lengths: list[int], typed: bool
) -> Iterator[Occurrence]:
    """What is marked here, marked somewhere else, or found by the detector. Part of a longer span does not count."""
    labels = {span.tokens: span.tag if typed else MARKED for span in example.spans}
    found = {span.tokens: span.probability or 1.0 for span in guess.spans} if guess else {}
    words = [token.lower() for token in example.sentence.tokens]
    known = (
        tuple(range(start, start + length))
        for length in lengths
        for start in range(len(words) - length + 1)
        if " ".join(words[start : start + length]) in marked
    )
    for tokens in sorted({*labels, *found, *known}):
        if not any(set(tokens) < set(other) for other in labels):
            # A span that the detector left out is at most as likely as all of the sentence's doubts together.
            belief = found.get(tokens, min(guess.risk / 2, 0.4)) if guess else None
            case = "".join(str(int(example.sentence.tokens[index].islower())) for index in tokens)
            label = labels.get(tokens, UNMARKED)
            yield Occurrence(
                number, tokens, _words(example, tokens), label, case, *_neighbours(example, tokens), belief
            )


def _words(example: Example, tokens: Tokens) -> str:
    return " ".join(example.sentence.tokens[index].lower() for index in tokens)


def _neighbours(example: Example, tokens: Tokens) -> tuple[str, str]:
    words = example.sentence.tokens
    return "".join(words[: tokens[0]][-1:]).lower(), "".join(words[tokens[-1] + 1 :][:1]).lower()
