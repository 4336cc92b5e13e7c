"""DiMSUM: nine columns, with expressions as the tags `O B I`, and `o b i` inside a gap. It has no categories."""

import re
from collections.abc import Iterator
from itertools import pairwise

from annotator.formats import conll
from annotator.formats.conll import MISC, Block, RowError, Table, blocks
from annotator.formats.conll_sentences import sentences
from annotator.formats.expressions import (
    UNCATEGORISED_VERB,
    Expression,
    Source,
    current_expressions,
    is_phrasal,
    set_labels,
)
from annotator.formats.files import InputFile
from annotator.layers.phrasal_verbs.lexicon import PARTICLES
from annotator.layers.phrasal_verbs.matching import particle_spelling, verb_of
from annotator.text.lemmas import verb_lemmas
from annotator.text.penn import universal_tag
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Tokens

COLUMNS = (*conll.COLUMNS[:4], "TAG", "PARENT", "STRENGTH", "SUPERSENSE", "SENTENCE")
_VERBS = ("VERB", "AUX")
_WELL_FORMED = re.compile(r"(?:O|B(?:(?:o|bi+)*I)+)*")
_SUPERSENSE = re.compile(r"(?:^|\|)Supersense=([^|]*)")


def read(file: InputFile) -> Iterator[Sentence]:
    tables = (Table.of(block, COLUMNS) for block in blocks(file))
    for sentence in sentences(file, "dimsum", tables, _check):
        source = restore(sentence)
        if own_id := sentence.original.rstrip("\t ").rpartition("\n")[2].split("\t")[8:]:
            sentence.id, sentence.has_own_id = own_id[0].strip(), True
        if sentence.labels:
            set_labels(sentence, source.expressions)
        yield sentence


def _check(table: Table, document: int) -> list[Expression] | None:
    """Refuses bad tags. Which groups are phrasal verbs can be told only once the sentence is built."""
    return None if _groups(table) is None else []


def _groups(table: Table) -> list[Tokens] | None:
    """The expressions' words, or None in a blind file."""
    tags = [tag or "_" for tag in table.column("TAG")]
    if set(tags) == {"_"}:
        return None
    letters = "".join(tag if len(tag) == 1 else "?" for tag in tags)
    valid = _WELL_FORMED.match(letters)
    if valid and valid.end() < len(tags):
        raise RowError(valid.end(), "the tags from this word on are not a valid sequence of O, B, I, o, b and i")
    groups: list[list[int]] = []
    latest = {}
    for index, tag in enumerate(letters):
        if tag in "Bb":
            groups.append([index])
            latest[tag.isupper()] = groups[-1]
        elif tag in "Ii":
            latest[tag.isupper()].append(index)
    return list(map(tuple, groups))


def _part_of_speech(sentence: Sentence, index: int) -> str:
    assert sentence.syntax
    return sentence.syntax.upos[index] or universal_tag(sentence.syntax.xpos[index])


def _looks_like_particle(sentence: Sentence, index: int) -> bool:
    word, tag = particle_spelling(sentence, index), _part_of_speech(sentence, index)
    return tag == "ADP" or (word in PARTICLES and tag not in (*_VERBS, "NOUN") and (word, tag) != ("to", "PART"))


def _looks_phrasal(sentence: Sentence, tokens: Tokens) -> bool:
    """Parts of speech are all that tell "put up with" from "have to" and "would like" here."""
    others = [_part_of_speech(sentence, index) for index in tokens if not _looks_like_particle(sentence, index)]
    return len(others) == 1 and others[0] in _VERBS


def restore(sentence: Sentence) -> Source:
    table = Table.of(Block.of(sentence.original), COLUMNS)
    source = table.source()
    groups = _groups(table) or []
    source.expressions = [Expression(group, UNCATEGORISED_VERB * _looks_phrasal(sentence, group)) for group in groups]
    source.supersenses = {index: [sense] for index, sense in enumerate(table.column("SUPERSENSE")) if sense.strip("_ ")}
    return source


def _written(sentence: Sentence, source: Source) -> list[Expression]:
    return [expression for expression in current_expressions(sentence, source) if expression.category != "NotMWE"]


def _tags(count: int, groups: set[Tokens]) -> str | None:
    """One tag a word, or None if the groups overlap, cross, nest too deeply or have one word."""
    tags = ["O"] * count
    for group in sorted(groups):
        inner = tags[group[0]] == "o"
        stretch = range(group[0], group[-1] + 1)
        if len(group) < 2 or any(tags[i] != "Oo"[inner] for i in stretch) or (inner and len(stretch) > len(group)):
            return None
        for index in stretch:
            tag = "B" if index == group[0] else "I" if index in group else "o"
            tags[index] = tag.lower() if inner else tag
    return "".join(tags)


def cannot_hold(sentence: Sentence, source: Source) -> str | None:
    expressions = _written(sentence, source)
    if _tags(len(sentence.tokens), {expression.tokens for expression in expressions}) is None:
        return "expressions that share a word, cross, nest twice or have one word"
    positive = {span.tokens for span in sentence.labels[PHRASAL_VERBS]}
    if any(tokens not in positive and _looks_phrasal(sentence, tokens) for tokens, _ in expressions):
        return "another kind of expression that would read as a phrasal verb"
    return None


def render(sentence: Sentence, source: Source, id: str) -> str:
    syntax, expressions = sentence.syntax, _written(sentence, source)
    tags = _tags(len(sentence.tokens), {expression.tokens for expression in expressions})
    assert syntax and tags
    parents = {index: before + 1 for tokens, _ in expressions for before, index in pairwise(tokens)}
    phrasal = [expression.tokens for expression in expressions if is_phrasal(sentence, expression)]
    verbs = {verb_of(sentence, tokens) for tokens in phrasal}
    lines = []
    for index, (word, row) in enumerate(zip(sentence.tokens, source.words, strict=True)):
        tag = _part_of_speech(sentence, index)
        if index in verbs:  # where the file's tags would hide a phrasal verb, the decision wins
            tag = tag if tag in _VERBS else "VERB"
        elif any(index in tokens for tokens in phrasal) and not _looks_like_particle(sentence, index):
            tag = "ADP"
        lemma = verb_lemmas(sentence, index)[0] if tag == "VERB" else (syntax.lemmas[index] or word).lower()
        senses = source.supersenses.get(index) or _SUPERSENSE.findall(row[MISC])
        sense = senses[0].lower() if senses and senses[0].startswith(("n.", "v.")) and index not in parents else ""
        lines.append(f"{index + 1}\t{word}\t{lemma}\t{tag}\t{tags[index]}\t{parents.get(index, 0)}\t\t{sense}\t{id}\n")
    return "".join(lines) + "\n"
