"""From a CoNLL table to a sentence, with its tree, text, document and metadata."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Literal

from annotator import limits
from annotator.formats.conll import RowError, Table, split_comment
from annotator.formats.expressions import Expression, set_labels
from annotator.formats.files import InputFile
from annotator.text.offsets import Offsets, Surface, build_text, plain_offsets, spaced_text, surface_offsets
from annotator.text.penn import UNIVERSAL_TAGS, unescape
from annotator.text.sentence import Sentence, Syntax

STANFORD_RELATIONS = frozenset({"prep", "pobj", "prt", "pcomp", "nn", "poss", "rcmod", "npadvmod", "PRT", "PMOD"})
UD_RELATIONS = frozenset({"case", "compound:prt", "obl", "obj", "nmod:poss"})
NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
ANNOTATED = "# annotated = phrasal_verbs"
"""Marks a document of CoNLL-U as annotated, even if it has no expression."""

_HEADS = {str(number): number - 1 for number in range(limits.SENTENCE_TOKENS + 1)} | {"_": -1, "": -1}
_NOT_METADATA = ("newdoc", "newpar", "global.", "source_sent_id", "streusle_sent_id", "mwe", "annotated", "parseme_")
_LONGEST_METADATA = 200

Labels = Callable[[Table, int], list[Expression] | None]
"""Given a table and its document's number: its expressions, or None if the file does not annotate it."""


def sentences(file: InputFile, format: str, tables: Iterable[Table], labels: Labels) -> Iterator[Sentence]:
    document, documents = file.stem, 0
    document_meta: dict[str, str] = {}
    kind: Literal["ud", "stanford"] = "stanford" if format == "conllx" else "ud"
    for number, table in enumerate(tables, 1):
        comments = dict(map(split_comment, table.block.comments))
        id, text = comments.pop("sent_id", ""), comments.pop("text", "")
        meta: dict[str, str] = {}
        if comments:
            if not comments.keys().isdisjoint(NEW_DOCUMENT):
                documents += 1
                document = comments.get("newdoc id") or comments.get("newdoc_id") or f"{file.stem}-{documents}"
                document_meta = {}
            id = id or comments.get("source_sent_id", "").rpartition(" ")[2].strip(".")
            for key, value in comments.items():
                if len(value) > 0 and len(key + value) <= _LONGEST_METADATA and not key.startswith(_NOT_METADATA):
                    (document_meta if key.startswith("meta::") else meta)[key.removeprefix("meta::")] = value
        try:
            words = _words(table, escaped=format == "conllx")
            syntax = _syntax(table, kind)
            expressions = labels(table, documents)
        except RowError as fault:
            raise table.error(fault) from None
        if syntax.kind in ("ud", "stanford"):
            kind = syntax.kind  # a short sentence may not show which it is
        text, offsets = _text(table, text, words)
        name, original = id or f"{file.stem}-{number}", table.block.text
        sentence = Sentence(
            name, document, text, words, offsets, document_meta | meta, syntax, original, format, bool(id)
        )
        if expressions is not None:
            set_labels(sentence, expressions)
        yield sentence


def _words(table: Table, escaped: bool) -> list[str]:
    words = list(map(str.strip, table.column("FORM")))
    if not all(words):
        raise RowError(words.index(""), "the word's FORM is empty")
    return list(map(unescape, words)) if escaped else words


def _values(table: Table, name: str) -> list[str]:
    cells = table.column(name)
    return ["" if cell == "_" else cell for cell in cells] if "_" in cells else cells


def _syntax(table: Table, kind: Literal["ud", "stanford"]) -> Syntax:
    upos, xpos, relations = _values(table, "UPOS"), _values(table, "XPOS"), _values(table, "DEPREL")
    if not UNIVERSAL_TAGS.issuperset(upos):  # CoNLL-X has a coarse tag of its own there
        xpos = [fine or coarse * (coarse not in UNIVERSAL_TAGS) for coarse, fine in zip(upos, xpos, strict=True)]
        upos = [tag if tag in UNIVERSAL_TAGS else "" for tag in upos]
    if not STANFORD_RELATIONS.isdisjoint(relations):
        kind = "stanford"
    elif not UD_RELATIONS.isdisjoint(relations):
        kind = "ud"
    if "prep_" in (labels := " ".join(relations)) or "prepc_" in labels:
        _refuse_collapsed(relations)
    return Syntax(kind if any(relations) else "tags", _values(table, "LEMMA"), upos, xpos, _heads(table), relations)


def _refuse_collapsed(relations: list[str]) -> None:
    for index, relation in enumerate(relations):
        if relation.startswith(("prep_", "prepc_")):
            raise RowError(index, f"{relation[:30]!r} is a collapsed dependency; convert with basic dependencies")


def _heads(table: Table) -> list[int]:
    cells = table.column("HEAD")
    heads = [_HEADS.get(cell, len(cells)) for cell in cells]
    if max(heads) >= len(cells):
        index = next(index for index, head in enumerate(heads) if head >= len(cells))
        raise RowError(index, f"HEAD is {cells[index][:20]!r}, but must be a number from 0 to {len(cells)}")
    # Each round doubles the steps taken upwards. The extra last item makes the root, -1, its own head.
    ancestors = (*heads, -1)
    for _ in range(len(heads).bit_length()):
        ancestors = itemgetter(*ancestors)(ancestors)
        if ancestors.count(-1) > len(heads):
            return heads
    raise RowError(max(ancestors), "following HEAD from this word leads back to it; a tree has no cycle")


def _text(table: Table, text: str, words: list[str]) -> tuple[str, Offsets]:
    """The file's text if the tokens spell it, or else text built from them."""
    if text and (offsets := plain_offsets(text, words)):
        return text, offsets
    if not text and not table.ranges and "SpaceAfter=No" not in table.block.body:
        return spaced_text(words)
    tokens = _surface_tokens(table, words)
    if offsets := surface_offsets(text, tokens):
        return text, offsets
    built, offsets = build_text(tokens)
    if not table.block.closed and text.startswith(built):
        last_row = table.block.body.count("\n")
        raise table.block.error("the file ends before the words of this sentence do; it may be cut short", last_row)
    return built, offsets


def _surface_tokens(table: Table, words: list[str]) -> list[Surface]:
    misc, tokens, start = table.column("MISC"), [], 0
    while start < len(words):
        end, form, attributes = start + 1, words[start], misc[start]
        if start in table.ranges:
            end, row = table.ranges[start]
            cells = dict(zip(table.columns, row, strict=True))
            form, attributes = cells["FORM"].strip() or "".join(words[start:end]), cells.get("MISC", "") + misc[end - 1]
        tokens.append(Surface(form, words[start:end], "SpaceAfter=No" not in attributes))
        start = end
    return tokens
