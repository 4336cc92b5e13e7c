"""MultiLexNorm's .norm: a token, a tab and its normal form, which is empty for the tail of a merge."""

from collections.abc import Iterable, Iterator

from annotator.errors import InputError
from annotator.formats.files import InputFile
from annotator.formats.token_lines import first_lines, pretokenised, token_blocks
from annotator.formats.writing import UNDECIDED, Omissions, WriteOptions, writable
from annotator.layers.nonstandard import TAG
from annotator.layers.nonstandard.dictionary import WORD_CLASSES, word_classes
from annotator.text.sentence import NONSTANDARD, Sentence, Span

FORMAT = "norm"


def _columns(line: str) -> tuple[str, str, list[str]]:
    """The token, its normal form and any further cells."""
    token, normal, *rest = [cell.strip(" ") for cell in f"{line}\t".split("\t")]
    return token, normal, [cell for cell in rest if cell]


def _differs(token: str, normal: str) -> bool:
    return token.lower() != normal.lower()


def _is_class(rest: list[str]) -> bool:
    """Only a word class may follow the normal form."""
    return not rest or (len(rest) == 1 and rest[0] in WORD_CLASSES)


def is_norm(file: InputFile) -> bool:
    """Whether most lines are a token and a tab, and many of the tokens repeat themselves."""
    lines = first_lines(file)
    rows = [row for row in map(_columns, (line for line in lines if "\t" in line)) if " " not in row[0]]
    repeats = [not _differs(token, normal) for token, normal, rest in rows if _is_class(rest)]
    return len(repeats) > 0.6 * len(lines) and sum(repeats) >= 0.25 * len(repeats)


def read(file: InputFile) -> Iterator[Sentence]:
    if (lines := first_lines(file)) and not any("\t" in line for line in lines):
        raise InputError(file.name, "expected a token, a tab and its normal form, but the file has no tabs", 1)
    for count, block in enumerate(token_blocks(file), 1):
        tokens: list[str] = []
        spans: list[Span] = []
        for number, line in block:
            token, normal, rest = _columns(line)
            # The tail of a merge may lack its tab, but only a changed word can come before it.
            follows_change = bool(spans) and spans[-1].tokens[0] == len(tokens) - 1
            has_columns = "\t" in line or (follows_change and " " not in token)
            if not token or not has_columns or not _is_class(rest):
                cause = f"expected a token, a tab and its normal form, but found {line[:60]!r}"
                raise InputError(file.name, cause, number)
            if _differs(token, normal):
                spans.append(Span((len(tokens),), TAG, " ".join(normal.split())))
            tokens.append(token)
        sentence = pretokenised(tokens, f"{file.stem}-{count}", file.stem)
        sentence.original, sentence.format = "\n".join(line for _, line in block), FORMAT
        sentence.labels[NONSTANDARD] = spans
        yield sentence


def _normal_forms(span: Span) -> Iterator[tuple[int, str]]:
    for index in span.tokens:
        yield index, " ".join((span.normal or "").split()) if index == span.tokens[0] else ""


def omits(sentence: Sentence, options: WriteOptions) -> str | None:
    """The format marks a word only by changing it, so a marked word without a normal form would read as standard."""
    if NONSTANDARD not in sentence.labels:
        return UNDECIDED
    for span in sentence.labels[NONSTANDARD]:
        if span.normal is None or not all(_differs(sentence.tokens[i], normal) for i, normal in _normal_forms(span)):
            return "a non-standard word without a normal form"
    return None


def write(sentences: Iterable[Sentence], options: WriteOptions, omissions: Omissions) -> Iterator[str]:
    for sentence in writable(sentences, options, omissions, omits):
        spans, normals = sentence.labels[NONSTANDARD], _standard_forms(sentence)
        for span in spans:
            for index, normal in _normal_forms(span):
                normals[index] = normal
        columns = [sentence.tokens, normals]
        if options.word_classes:
            columns.append(word_classes(sentence.tokens, spans, options.settings))
        yield "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n\n"


def _standard_forms(sentence: Sentence) -> list[str]:
    """The tokens, in the letter case that the source's second column gave them."""
    if sentence.format != FORMAT or not sentence.original:
        return list(sentence.tokens)
    rows = map(_columns, sentence.original.split("\n"))
    return [token if _differs(token, normal) else normal for token, normal, _ in rows]
