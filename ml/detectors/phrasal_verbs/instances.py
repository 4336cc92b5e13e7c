"""Sentences as the detectors see them, and the instances in them."""

from dataclasses import replace
from typing import NamedTuple

from annotator.layers.phrasal_verbs.attachment import PREP, PRT, attachments
from annotator.layers.phrasal_verbs.lexicon import ADVERBS, PARTICLES, Lexicon, is_phrase
from annotator.layers.phrasal_verbs.matching import Match, describe, find_matches
from annotator.text.lemmas import form_lemmas, is_verb
from annotator.text.penn import universal_tag
from annotator.text.sentence import Sentence, Syntax
from ml.detectors import pos

TREE, TAGS, RAW = VIEWS = ("tree", "tags", "raw")
"""How much of a sentence's analysis is used, from most to least."""

MISTAKEN_FOR_VERBS = ("NN", "NNS", "NNP", "JJ")  # the tagger's usual readings of "check" in "Check it out"


class Text(NamedTuple):
    sentence: Sentence
    syntax: Syntax
    words: list[str]  # in lower case
    tags: list[str]  # Penn's


class Instance(NamedTuple):
    text: Text
    match: Match

    @property
    def gap(self) -> list[int]:
        tokens = self.match.tokens
        return [index for index in range(tokens[0], tokens[-1]) if index not in tokens]


def best_view(sentence: Sentence) -> str:
    syntax = sentence.syntax
    if syntax and syntax.kind != "tags":
        return TREE
    return TAGS if syntax and (any(syntax.upos) or any(syntax.xpos)) else RAW


def read(sentence: Sentence, view: str, lexicon: Lexicon) -> Text:
    """The sentence with no more analysis than `view` allows. Tags that it lacks come from the tagger."""
    words = [token.lower().replace("’", "'") for token in sentence.tokens]
    syntax = None if RAW in (view, best_view(sentence)) else sentence.syntax
    tags = syntax.xpos if syntax and _are_penn(syntax.xpos) else pos.tag(sentence.tokens)
    if syntax is None or view != TREE:
        blank = [""] * len(words)
        lemmas, upos = (syntax.lemmas, syntax.upos) if syntax else (blank, _guess_upos(words, tags, lexicon))
        syntax = Syntax("tags", lemmas, upos, tags, [-1] * len(words), blank)
        sentence = replace(sentence, syntax=syntax)
    return Text(sentence, syntax, words, tags)


def _are_penn(tags: list[str]) -> bool:
    return 2 * sum(universal_tag(tag) != "X" for tag in tags) > len(tags)


def _guess_upos(words: list[str], tags: list[str], lexicon: Lexicon) -> list[str]:
    """Lets a word match as a verb, whatever its tag, if one of that verb's particles follows closely."""
    upos = [universal_tag(tag) for tag in tags]
    for index, tag in enumerate(tags):
        near = tag in MISTAKEN_FOR_VERBS and PARTICLES.intersection(words[index + 1 : index + 4])
        if near and any(near.intersection(lexicon.by_verb.get(lemma, ())) for lemma in form_lemmas(words[index])):
            upos[index] = "VERB"
    return upos


def listed(text: Text, lexicon: Lexicon) -> list[Instance]:
    return [Instance(text, match) for match in find_matches(text.sentence, lexicon)]


def listed_and_proposed(text: Text, lexicon: Lexicon) -> list[Instance]:
    """Adds pairs that the lexicon lacks: a verb with its own adverbial particle, or with its preposition next to it."""
    matches = {match.tokens: match for match in find_matches(text.sentence, lexicon)}
    if particles := [index for index, word in enumerate(text.words) if word in PARTICLES]:
        for particle, (verb, label) in zip(particles, map(attachments(text.syntax), particles), strict=True):
            is_strong = label == PRT or (verb == particle - 1 if label == PREP else text.words[particle] in ADVERBS)
            if is_strong and 0 <= verb < particle and (verb, particle) not in matches and is_verb(text.syntax, verb):
                match = describe(text.sentence, (verb, particle))
                if is_phrase(match.phrase):
                    matches[match.tokens] = match
    return [Instance(text, matches[tokens]) for tokens in sorted(matches)]
