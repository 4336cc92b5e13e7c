"""Phrasal verbs on STREUSLE (Schneider et al.), by 5-fold cross-validation over its documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import gettempdir
from zlib import crc32

from annotator.formats.files import input_files
from annotator.formats.treebanks import read_treebank
from annotator.layers.phrasal_verbs.lexicon import Lexicon, is_phrase
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.layers.phrasal_verbs.rules import ACCEPT, questions, rule_table
from annotator.layers.settings import Settings
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span
from ml.detectors.base import Context, Example


def streusle(data: Path) -> list[Example]:
    paths = [data / "streusle" / name for name in ("train.cupt", "dev.conllulex", "test.conllulex")]
    sentences = (sentence for file in input_files(paths) for sentence in read_treebank(file))
    return [Example(replace(sentence, labels={}), sentence.labels[PHRASAL_VERBS]) for sentence in sentences]


def wiktionary(data: Path) -> Lexicon:
    titles = (data / "wiktionary" / "phrasal-verbs.txt").read_text(encoding="utf-8").lower().splitlines()
    return Lexicon(filter(is_phrase, titles))


def is_development(sentence: Sentence) -> bool:
    """Features and settings were chosen on this half of the documents alone."""
    return crc32(sentence.document.encode()) % 2 == 0


def in_papers_setting(example: Example, lexicon: Lexicon, keep_unlisted: bool) -> Example:
    """Labelled by the paper's rule table, with gold for its questions and, if kept, for verbs that match nothing."""
    table, gold = rule_table(Settings()), {span.tokens for span in example.spans}
    verdicts = {match.tokens: table[match.rule] for match in find_matches(example.sentence, lexicon)}
    asked = {tokens for group in questions(verdicts) for tokens in group}
    positives = {tokens for tokens, verdict in verdicts.items() if verdict == ACCEPT} - asked | (asked & gold)
    if keep_unlisted:
        positives |= gold - verdicts.keys()
    return Example(example.sentence, [Span(tokens, "PV") for tokens in sorted(positives)])
