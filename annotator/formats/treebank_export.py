"""Writes treebank sentences of any source as CoNLL-U, cupt or DiMSUM, keeping documents open and ids unique."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotator.formats import conllu, cupt, dimsum
from annotator.formats.conll import split_comment
from annotator.formats.conll_sentences import NEW_DOCUMENT
from annotator.formats.expressions import Source
from annotator.formats.treebanks import restore
from annotator.formats.writing import UNDECIDED, Omissions, Omits, WriteOptions
from annotator.text.sentence import PHRASAL_VERBS, Sentence


def omits_undecided(sentence: Sentence, options: WriteOptions) -> str | None:
    return UNDECIDED if sentence.syntax and PHRASAL_VERBS not in sentence.labels else None


def omits_in_dimsum(sentence: Sentence, options: WriteOptions) -> str | None:
    if not sentence.syntax:
        return None
    return omits_undecided(sentence, options) or dimsum.cannot_hold(sentence, restore(sentence))


def write_conllu(sentences: Iterable[Sentence], options: WriteOptions, omissions: Omissions) -> Iterator[str]:
    for entry in _entries(sentences, options, omissions, omits_undecided):
        yield conllu.render(entry.sentence, entry.source, entry.opens_document)


def write_cupt(sentences: Iterable[Sentence], options: WriteOptions, omissions: Omissions) -> Iterator[str]:
    yield cupt.header(options.edition)
    for entry in _entries(sentences, options, omissions, omits_undecided):
        yield cupt.render(entry.sentence, entry.source, options.edition)


def write_dimsum(sentences: Iterable[Sentence], options: WriteOptions, omissions: Omissions) -> Iterator[str]:
    for entry in _entries(sentences, options, omissions, omits_in_dimsum):
        yield dimsum.render(entry.sentence, entry.source, entry.id)


class _Entry(NamedTuple):
    sentence: Sentence
    source: Source
    id: str
    opens_document: bool


def _entries(
    sentences: Iterable[Sentence], options: WriteOptions, omissions: Omissions, omits: Omits
) -> Iterator[_Entry]:
    """The sentences to write, with the comments that CoNLL-U requires."""
    ids: dict[str, int] = {}
    document = None
    opening: list[str] = []  # the comments of a document none of whose sentences is written yet
    for sentence in sentences:
        if not sentence.syntax:
            continue
        comments = _comments(sentence)
        if sentence.document != document or any(key in NEW_DOCUMENT for key, _ in comments):
            document, opening = sentence.document, _opening(sentence, comments)
        if reason := omits(sentence, options):
            omissions.add(reason)
            continue
        source, id = restore(sentence), _unique(sentence.id, ids)
        source.comments[:0] = [comment for comment in opening if comment not in source.comments]
        _identify(source, id, sentence.text)
        yield _Entry(sentence, source, id, bool(opening))
        opening = []


def _comments(sentence: Sentence) -> list[tuple[str, str]]:
    """The sentence's own comments about its document, each with its key."""
    if not any(sign in sentence.original for sign in ("newdoc", "meta::")):
        return []
    keyed = [(split_comment(line)[0], line) for line in sentence.original.split("\n") if line.startswith("#")]
    return [(key, line) for key, line in keyed if key.startswith(("newdoc", "meta::", "global.Entity"))]


def _opening(sentence: Sentence, comments: list[tuple[str, str]]) -> list[str]:
    lines = [line for _, line in comments]
    if any(key in NEW_DOCUMENT for key, _ in comments):
        return lines
    return [f"# newdoc id = {'_'.join(sentence.document.split())}", *lines]


def _unique(id: str, seen: dict[str, int]) -> str:
    """The id without white space. A repeat gets "-2", "-3" and so on."""
    unique = id = "_".join(id.split())
    while unique in seen:
        seen[id] += 1
        unique = f"{id}-{seen[id]}"
    seen[unique] = 1
    return unique


def _identify(source: Source, id: str, text: str) -> None:
    """Sets `sent_id`, and adds `text` where the file had none."""
    comments = dict(map(split_comment, source.comments))
    if comments.get("sent_id") != id:
        others = [line for line in source.comments if split_comment(line)[0] != "sent_id"]
        keys = [split_comment(line)[0] for line in source.comments]
        place = next((keys.index(key) for key in ("sent_id", "text") if key in keys), len(others))
        source.comments = [*others[:place], f"# sent_id = {id}", *others[place:]]
    if "text" not in comments:
        source.comments.append(f"# text = {text}")
