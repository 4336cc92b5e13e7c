"""Phrasal verbs in a Wiktionary XML dump or export, read as a stream."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from annotator.errors import InputError
from annotator.formats.entries import Skipped, entry
from annotator.formats.files import InputFile
from annotator.layers.phrasal_verbs.lexicon import PARTICLES, Entry

_PLACEHOLDERS = frozenset({"it", "one", "oneself", "someone", "something"})
_ENGLISH = re.compile(r"^== *English *== *$(.*?)(?=^==[^=]|\Z)", re.MULTILINE | re.DOTALL)
_VERB_HEADING = re.compile(r"^={3,5} *Verb *={3,5}", re.MULTILINE)
_LEMMA = re.compile(r"\{\{ *(en-verb|head *\| *en *\| *verbs?) *[|}]")  # inflected forms have "verb form"


def is_xml(file: InputFile) -> bool:
    return bool(re.match(r"\s*<(\?xml|!doctype|mediawiki|html|page)\b", file.head(), re.IGNORECASE))


def is_phrasal_title(title: str) -> bool:
    """Wiktionary's own rule: one word, then particles and placeholders, with at least one particle."""
    rest = set(title.split()[1:])
    return bool(rest & PARTICLES) and rest - _PLACEHOLDERS <= PARTICLES


def read(file: InputFile) -> Iterator[Entry | Skipped]:
    pages = _Pages(file.name)
    try:
        for chunk in file.chunks():
            pages.parser.Parse(chunk)
            yield from pages.found
            pages.found.clear()
        pages.parser.Parse("", True)
    except expat.ExpatError as error:
        raise InputError(
            file.name, f"the XML is damaged or cut short: {expat.ErrorString(error.code)}", error.lineno
        ) from None
    yield from pages.found


class _Pages:
    """Keeps the text of one page at a time, and only if its title could be a phrasal verb."""

    def __init__(self, name: str) -> None:
        self.name, self.is_first, self.line = name, True, 1
        self.found: list[Entry | Skipped] = []
        self.fields: dict[str, list[str]] = {}
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.StartDoctypeDeclHandler = lambda *_: self._refuse()  # which also rules out entity expansion

    def _refuse(self) -> None:
        cause = "this is not a Wiktionary dump, which starts with <mediawiki>"
        raise InputError(self.name, cause, self.parser.CurrentLineNumber)

    def _field(self, name: str) -> str:
        return "".join(self.fields.get(name, ()))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if self.is_first and tag not in ("mediawiki", "page"):
            self._refuse()
        self.is_first = False
        if tag == "page":
            self.fields, self.line = {}, self.parser.CurrentLineNumber
        elif tag in ("title", "ns", "redirect") or (tag == "text" and is_phrasal_title(self._field("title"))):
            self.fields[tag] = []  # a later revision replaces an earlier one
            self.parser.CharacterDataHandler = self.fields[tag].append

    def _end(self, tag: str) -> None:
        self.parser.CharacterDataHandler = None
        if tag.rpartition(":")[2] == "page" and self._is_english_verb():
            self.found.append(entry(self.line, self._field("title")))

    def _is_english_verb(self) -> bool:
        if "redirect" in self.fields or self._field("ns").strip() not in ("", "0"):
            return False
        english = _ENGLISH.search(self._field("text"))
        return bool(english and _VERB_HEADING.search(english[1]) and _LEMMA.search(english[1]))
