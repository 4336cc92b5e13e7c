"""CoNLL-X: CoNLL-U's shape, with the Penn Treebank's escapes and, as a rule, Stanford dependencies."""

from collections.abc import Iterator

from annotator.formats.conll import COLUMNS, FORM, Block, Table, blocks
from annotator.formats.conll_sentences import sentences
from annotator.formats.expressions import Source
from annotator.formats.files import InputFile
from annotator.text.sentence import Sentence


def read(file: InputFile) -> Iterator[Sentence]:
    return sentences(file, "conllx", (Table.of(block, COLUMNS) for block in blocks(file)), lambda table, document: None)


def restore(sentence: Sentence) -> Source:
    source = Table.of(Block.of(sentence.original), COLUMNS).source()
    for row, word in zip(source.words, sentence.tokens, strict=True):
        row[FORM] = word
    return source
