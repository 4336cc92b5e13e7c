"""CoNLL BIO: IOB1, IOB2 and BIOES are read, and IOB2 is written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from annotator.errors import InputError
from annotator.formats.files import InputFile
from annotator.formats.token_lines import NumberedLine, cells_of, first_lines, pretokenised, token_blocks
from annotator.formats.writing import UNDECIDED, Omissions, WriteOptions, writable
from annotator.layers.entities import UNTYPED
from annotator.layers.nonstandard.dictionary import word_classes
from annotator.text.sentence import ENTITIES, NONSTANDARD, Sentence, Span

SUFFIXES = (".bio", ".iob", ".iob1", ".iob2", ".conll")

_TAG = re.compile(r"O|([BIESLU])(?:[-_](\S.*))?", re.IGNORECASE)
_COMMENT = re.compile(r"# [\w. -]+ =( |$)")
_DOCUMENT_START = "-DOCSTART-"


class _Layout(NamedTuple):
    width: int
    token: int
    tag: int


def _is_token_line(line: str) -> bool:
    return not line.startswith(_DOCUMENT_START) and not _COMMENT.match(line)


def _layout(file: InputFile) -> _Layout | None:
    """The tags are in the last column that mostly holds tags. The tokens come first, or after their numbers."""
    rows = [cells_of(line) for line in first_lines(file) if _is_token_line(line)]
    if not rows:
        return None
    [(width, _)] = Counter(len(row) for row in rows).most_common(1)
    regular = [row for row in rows if len(row) == width]
    for column in reversed(range(1, width)):
        tags = [row[column] for row in regular if _TAG.fullmatch(row[column])]
        if len(tags) > 0.6 * len(rows) and any(
            tag in ("O", "o", "B") or tag[:2] in ("B-", "I-", "S-", "U-") for tag in tags
        ):
            numbered = column > 1 and regular[0][0] in ("0", "1") and all(row[0].isdigit() for row in regular)
            return _Layout(width, int(numbered), column)
    return None


def is_bio(file: InputFile) -> bool:
    """A lone line with spaces, such as "on to plan B", is a tweet."""
    lines = first_lines(file)
    return _layout(file) is not None and (len(lines) > 1 or "\t" in lines[0])


def read(file: InputFile) -> Iterator[Sentence]:
    layout = _layout(file) or _Layout(2, 0, 1)
    count = documents = 0
    for block in token_blocks(file):
        documents += block[0][1].startswith(_DOCUMENT_START)
        if rows := [_row(file, line, layout) for line in block if _is_token_line(line[1])]:
            count += 1
            document = f"{file.stem}-d{documents}" if documents else file.stem
            sentence = pretokenised([token for token, _, _ in rows], f"{file.stem}-{count}", document)
            sentence.labels[ENTITIES] = _spans(rows)
            yield sentence


def _row(file: InputFile, line: NumberedLine, layout: _Layout) -> tuple[str, str, str]:
    """The token, its tag's letter and its type."""
    number, text = line
    cells = cells_of(text)
    if len(cells) != layout.width or not cells[layout.token]:
        found = len([cell for cell in cells if cell])
        cause = f"expected {layout.width} columns, with a token and its BIO tag, but found {found} in {text[:60]!r}"
        raise InputError(file.name, cause, number)
    tag = _TAG.fullmatch(cells[layout.tag])
    if not tag:
        cause = f"{cells[layout.tag][:60]!r} is not a BIO tag such as O, B, I, B-person or I-person"
        raise InputError(file.name, cause, number)
    return cells[layout.token], (tag[1] or "O").upper(), tag[2] or UNTYPED


def _spans(rows: list[tuple[str, str, str]]) -> list[Span]:
    """An inside or end tag continues an open entity of its type. Any other tag but O starts one."""
    spans: list[Span] = []
    open_type = None
    for index, (_, letter, kind) in enumerate(rows):
        if letter in "IEL" and kind == open_type:
            spans[-1] = Span((*spans[-1].tokens, index), kind)
        elif letter != "O":
            spans.append(Span((index,), kind))
        open_type = kind if letter in "BI" else None
    return spans


def omits(sentence: Sentence, options: WriteOptions) -> str | None:
    if ENTITIES not in sentence.labels:
        return UNDECIDED
    spans = sentence.labels[ENTITIES]
    marked = [index for span in spans for index in span.tokens]
    if len(marked) != len(set(marked)) or any(b != a + 1 for span in spans for a, b in pairwise(span.tokens)):
        return "entities that overlap or have a gap"
    if not all(map(_is_token_line, sentence.tokens)):
        return "a token that would read as a comment or a document's start"
    return None


def write(sentences: Iterable[Sentence], options: WriteOptions, omissions: Omissions) -> Iterator[str]:
    for sentence in writable(sentences, options, omissions, omits):
        tags = ["O"] * len(sentence.tokens)
        for span in sentence.labels[ENTITIES]:
            for index in span.tokens:
                tags[index] = f"{'B' if index == span.tokens[0] else 'I'}-{span.tag}"
        columns = (
            [sentence.tokens, _classes(sentence, options), tags] if options.word_classes else [sentence.tokens, tags]
        )
        yield "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n\n"


def _classes(sentence: Sentence, options: WriteOptions) -> list[str]:
    if NONSTANDARD not in sentence.labels:
        return ["_"] * len(sentence.tokens)
    return word_classes(sentence.tokens, sentence.labels[NONSTANDARD], options.settings)
