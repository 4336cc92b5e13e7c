"""Instances: the places where a candidate's words occur in order, each with its row of the rule table."""

from bisect import bisect
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from annotator import limits
from annotator.layers.phrasal_verbs.attachment import OTHER, PREP, PRT, Attachment, attachments
from annotator.layers.phrasal_verbs.lexicon import PARTICLES, Lexicon, is_phrase
from annotator.layers.phrasal_verbs.rules import row_number
from annotator.text.lemmas import is_verb, verb_lemmas
from annotator.text.sentence import Sentence, Syntax, Tokens

# How many occurrences of each particle are tried after the word before it. Fewer, if the instances pass the limit.
_REACHES = (limits.SENTENCE_TOKENS, 4, 1)


class Match(NamedTuple):
    tokens: Tokens
    phrase: str
    direct: bool
    adjacent: bool
    label: str
    rule: int


def find_matches(sentence: Sentence, lexicon: Lexicon) -> list[Match]:
    """The sentence's instances in reading order, one for each set of tokens."""
    if not (syntax := sentence.syntax):
        return []
    places: dict[str, list[int]] = {}
    particles = lexicon.particles
    for index, word in enumerate(map(str.lower, sentence.tokens)):
        if word in particles:
            places.setdefault(word, []).append(index)
            last = index
    if not places:
        return []
    verbs = [index for index in range(last) if syntax.upos[index] in ("VERB", "AUX", "") and is_verb(syntax, index)]
    for reach in _REACHES:
        found = list(islice(_occurrences(sentence, lexicon, verbs, places, reach), limits.SENTENCE_INSTANCES + 1))
        if len(found) <= limits.SENTENCE_INSTANCES:
            break
    phrases = dict(reversed(found[: limits.SENTENCE_INSTANCES]))  # the likeliest lemma comes first, and wins
    if not phrases:
        return []
    attachment = attachments(syntax) if len(phrases) < 20 else cache(attachments(syntax))
    return [_match(syntax, attachment, tokens, tokens[0], phrases[tokens]) for tokens in sorted(phrases)]


def _occurrences(
    sentence: Sentence, lexicon: Lexicon, verbs: list[int], places: dict[str, list[int]], reach: int
) -> Iterator[tuple[Tokens, str]]:
    for verb in verbs:
        for lemma in verb_lemmas(sentence, verb):
            if entries := lexicon.by_verb.get(lemma):
                for first, indices in places.items():
                    if first in entries and indices[-1] > verb:
                        for phrase, rest in entries[first]:
                            for tokens in _completions((verb,), [first, *rest], places, reach):
                                yield tokens, phrase


def _completions(tokens: Tokens, particles: list[str], places: dict[str, list[int]], reach: int) -> Iterator[Tokens]:
    indices = places.get(particles[0], ())
    start = bisect(indices, tokens[-1])
    for index in indices[start : start + reach]:
        if len(particles) == 1:
            yield (*tokens, index)
            continue
        completed = None
        for completed in _completions((*tokens, index), particles[1:], places, reach):
            yield completed
        if not completed:  # then nothing further right can be completed either
            return


def _match(syntax: Syntax, attachment: Callable[[int], Attachment], tokens: Tokens, verb: int, phrase: str) -> Match:
    direct, label = True, OTHER
    for position, particle in enumerate(tokens):
        if particle != verb:
            governor, label = attachment(particle)
            direct = direct and (governor == verb or governor in tokens[:position])
    adjacent = tokens[-1] - tokens[0] == len(tokens) - 1
    if syntax.kind == "tags" and adjacent and label == PREP:
        direct = False  # only a tree can show it, and row 3 would accept unasked
    return Match(tokens, phrase, direct, adjacent, label, row_number(direct, adjacent, label))


def particle_spelling(sentence: Sentence, index: int) -> str:
    """The word in lower case, or its lemma where only that is a particle, as for "thru"."""
    word = sentence.tokens[index].lower()
    lemma = sentence.syntax.lemmas[index].lower() if sentence.syntax else ""
    return lemma if word not in PARTICLES and lemma in PARTICLES else word


def verb_of(sentence: Sentence, tokens: Tokens) -> int:
    """Which of the tokens is the verb. It need not be first: "the man on whom we rely"."""
    syntax = sentence.syntax
    return min(tokens, key=lambda i: (not (syntax and is_verb(syntax, i)), particle_spelling(sentence, i) in PARTICLES))


def phrase_of(sentence: Sentence, tokens: Tokens) -> str:
    """A best guess at the lexicon entry for any tokens. `is_phrase` tells whether it can be one."""
    verb = verb_of(sentence, tokens)
    particles = [particle_spelling(sentence, index) for index in tokens if index != verb]
    return " ".join([verb_lemmas(sentence, verb)[0], *particles])


def describe(sentence: Sentence, tokens: Tokens) -> Match:
    """The instance for tokens that a person or a file has marked, whether or not a candidate matches them."""
    tokens, count = tuple(sorted(tokens)), len(sentence.tokens)
    syntax = sentence.syntax or Syntax("tags", [""] * count, [""] * count, [""] * count, [-1] * count, [""] * count)
    return _match(syntax, attachments(syntax), tokens, verb_of(sentence, tokens), phrase_of(sentence, tokens))


def particle_pairs(sentence: Sentence) -> list[str]:
    """The phrases that the tree marks as a verb and its `prt`, which a lexicon may lack."""
    syntax = sentence.syntax
    if not syntax or syntax.kind == "tags":
        return []
    if syntax.kind == "brackets":
        marked = [i for label, start, end, _ in syntax.phrases if "PRT" in label for i in range(start, end)]
    else:
        marked = [i for i, relation in enumerate(syntax.relations) if relation in ("compound:prt", "prt", "PRT")]
    if not marked:
        return []
    phrases = [
        f"{verb_lemmas(sentence, verb)[0]} {sentence.tokens[particle].lower()}"
        for particle, (verb, label) in zip(marked, map(attachments(syntax), marked), strict=True)
        if label == PRT and 0 <= verb < particle and is_verb(syntax, verb)
    ]
    return list(filter(is_phrase, phrases))
