"""What BIO and .norm share: one token a line, and a blank line between tweets."""

from collections.abc import Iterator

from annotator import limits
from annotator.errors import InputError
from annotator.formats.files import InputFile
from annotator.text.offsets import spaced_text
from annotator.text.sentence import Sentence

NumberedLine = tuple[int, str]


def token_blocks(file: InputFile) -> Iterator[list[NumberedLine]]:
    block: list[NumberedLine] = []
    for number, line in enumerate(file.lines(), 1):
        if line := line.removeprefix("\ufeff") if line.strip() else "":  # joined files keep their byte-order marks
            block.append((number, line))
            if len(block) > limits.SENTENCE_TOKENS:
                cause = f"the tweet has over {limits.SENTENCE_TOKENS:,} tokens; put a blank line between tweets"
                raise InputError(file.name, cause, block[0][0])
        elif block:
            yield block
            block = []
    if block:
        yield block


def first_lines(file: InputFile) -> list[str]:
    """Enough whole lines that are not blank to tell the format by."""
    lines = file.head().split("\n")
    return [line for line in lines[:300] if line.strip()]


def cells_of(line: str) -> list[str]:
    """Tabs separate the columns, or spaces on a line without a tab."""
    line = line.rstrip(" \t")
    if "\t" in line:
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.split(" ") if cell]


def pretokenised(tokens: list[str], id: str, document: str) -> Sentence:
    """A tweet whose text is its tokens with a space between each two."""
    text, offsets = spaced_text(tokens)
    return Sentence(id, document, text, tokens, offsets)
