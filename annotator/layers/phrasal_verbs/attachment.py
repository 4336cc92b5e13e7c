"""What a particle depends on, and under which of the rule table's three labels, in each kind of tree."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from annotator.text.lemmas import is_verb
from annotator.text.sentence import Syntax

PRT, PREP, OTHER = "prt", "prep", "other"
NOBODY = -1
_LONGEST_GAP = 5  # without a tree, a particle further than this from a verb is not taken to be that verb's


class Attachment(NamedTuple):
    governor: int
    label: str


def attachments(syntax: Syntax) -> Callable[[int], Attachment]:
    """The function that gives the attachment of the token at an index."""
    return _TREES[syntax.kind](syntax).attachment


def looks_like_preposition(syntax: Syntax, index: int) -> bool:
    xpos = syntax.xpos[index]
    return xpos in ("IN", "TO") or (syntax.upos[index] == "ADP" and xpos not in ("RP", "RB"))


class _Tags:
    """No tree: a particle is taken to belong to the verb shortly before it, under a label that makes the rules ask."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax, self.heads, self.relations = syntax, syntax.heads, syntax.relations

    def attachment(self, index: int) -> Attachment:
        return Attachment(self.verb_before(index), PREP if looks_like_preposition(self.syntax, index) else OTHER)

    def verb_before(self, index: int) -> int:
        nearby = range(index - 1, max(-1, index - _LONGEST_GAP - 2), -1)
        return next((verb for verb in nearby if is_verb(self.syntax, verb)), NOBODY)


class _Dependencies(_Tags):
    def climb(self, index: int, relations: tuple[str, ...]) -> int:
        """The first word at or above this one that hangs by none of these relations."""
        while self.relations[index].partition(":")[0] in relations and self.heads[index] >= 0:
            index = self.heads[index]
        return index


class _Stanford(_Dependencies):
    def attachment(self, index: int) -> Attachment:
        first = self.climb(index, ("conj",))
        if self.relations[first].lower() == PRT:  # "checked in and out"
            index = first
        relation = self.relations[index].lower()
        if relation in ("agent", "dative") and looks_like_preposition(self.syntax, index):  # as spaCy has them
            relation = PREP
        return Attachment(self.heads[index], relation if relation in (PRT, PREP) else OTHER)


class _Universal(_Dependencies):
    """UD hangs a preposition from its noun and a copula from its predicate. Both are turned round here."""

    def attachment(self, index: int) -> Attachment:
        index = self.climb(index, ("conj", "fixed", "mwe"))
        head, relation = self.heads[index], self.relations[index]
        if relation == "compound:prt":
            return Attachment(head, PRT)
        if head >= 0 and (relation == "case" or (relation == "mark" and self.is_gerund(head, index))):
            return Attachment(self.governor_of_phrase(head, index), PREP)
        if relation.startswith(("obl", "nmod")) and looks_like_preposition(self.syntax, index):
            return Attachment(head, PREP)
        return Attachment(head, OTHER)

    def governor_of_phrase(self, noun: int, preposition: int) -> int:
        if noun < preposition and (verb := self.verb_before(preposition)) > noun:
            return verb  # stranded: "the place I told you about"
        first = self.climb(noun, ("conj",))
        for predicate in (noun, first):
            if self.copulas.get(predicate, preposition) < preposition:  # not the copula of "on being late"
                return self.copulas[predicate]
        return self.heads[first]

    def is_gerund(self, clause: int, marker: int) -> bool:
        """Whether what the marker opens has an -ing verb first ("on going", "about being late") or no verb at all."""
        verbs = (i for i in range(marker + 1, clause + 1) if clause in (i, self.heads[i]) and is_verb(self.syntax, i))
        first = next(verbs, None)
        return (first is None or self.syntax.xpos[first] in ("VBG", "")) and self.syntax.upos[marker] != "PART"

    @cached_property
    def copulas(self) -> dict[int, int]:
        return {self.heads[index]: index for index, relation in enumerate(self.relations) if relation == "cop"}


class _Brackets(_Tags):
    _LABELS = {"PRT": PRT, "PP": PREP, "WHPP": PREP, "ADVP": OTHER}

    def __init__(self, syntax: Syntax) -> None:
        super().__init__(syntax)
        self.phrases = syntax.phrases
        self.parents = [NOBODY] * len(syntax.xpos)  # each word's smallest phrase
        for number, (_, start, end, _) in enumerate(syntax.phrases):
            self.parents[start:end] = [number] * (end - start)

    def category(self, phrase: int) -> str:
        return self.phrases[phrase][0].replace("=", "-").replace("|", "-").partition("-")[0] if phrase >= 0 else ""

    def attachment(self, index: int) -> Attachment:
        phrase = self.parents[index]
        label = self._LABELS.get(self.category(phrase))
        if label is None:
            is_bare_particle = self.syntax.xpos[index] == "RP"
            return Attachment(self.verb_in(phrase, index), PRT) if is_bare_particle else Attachment(NOBODY, OTHER)
        if self.syntax.xpos[index] == "RB" and label == PREP and self.syntax.xpos[index + 1 : index + 2] == ["IN"]:
            label = OTHER  # "back" in (PP back in town)
        while self.category(phrase := self.phrases[phrase][3]) in self._LABELS:
            start = self.phrases[phrase][1]
            if self.parents[start] == phrase and start < index:
                return Attachment(self.word_before(phrase, index), label)
        return Attachment(self.verb_in(phrase, index), label)

    def word_before(self, phrase: int, index: int) -> int:
        return next(word for word in range(index - 1, -1, -1) if self.parents[word] == phrase)

    def verb_in(self, phrase: int, index: int) -> int:
        """The phrase's own last verb before the index."""
        if self.category(phrase) not in ("VP", "SQ", "SINV"):
            return NOBODY
        before = range(index - 1, self.phrases[phrase][1] - 1, -1)
        return next((word for word in before if self.parents[word] == phrase and is_verb(self.syntax, word)), NOBODY)


_TREES = {"ud": _Universal, "stanford": _Stanford, "brackets": _Brackets, "tags": _Tags}
