"""Verbs and their lemmas, also in treebanks that give none."""

import gzip
import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from annotator.text.sentence import Sentence, Syntax

_ENDINGS = re.compile(r"(.{2,}?)(ies|ied|es|s|ed|ing|in'?)")
_CONTRACTIONS = {"'s": ("be",), "'re": ("be",), "'m": ("be",), "'ve": ("have",), "gon": ("go",)}
_MODALS = {"'ll": "will", "wo": "will", "'d": "would", "ca": "can", "sha": "shall"}


def is_verb(syntax: Syntax, index: int) -> bool:
    """Whether the token is tagged as a verb or auxiliary. An untagged token may be one."""
    if upos := syntax.upos[index]:
        return upos in ("VERB", "AUX")
    return syntax.xpos[index][:1] in ("V", "v", "") or syntax.xpos[index] == "MD"


def verb_lemmas(sentence: Sentence, index: int) -> tuple[str, ...]:
    """The file's lemma in lower case, or else every lemma that the verb's form can have, likeliest first."""
    syntax = sentence.syntax
    if syntax and syntax.lemmas[index]:
        return (syntax.lemmas[index].lower(),)
    return form_lemmas(sentence.tokens[index].lower(), syntax.xpos[index] if syntax else "")


@lru_cache(maxsize=50_000)
def form_lemmas(form: str, tag: str = "") -> tuple[str, ...]:
    """The lemmas of a lower-case verb form. The Penn tag orders them: "saw" is "see" first, unless it is VB."""
    form = form.replace("’", "'")
    if tag == "MD":
        return (_MODALS.get(form, form),)
    lemmas = _CONTRACTIONS.get(form) or _known_forms().get(form) or _guesses(form)
    return tuple(sorted(lemmas, key=lambda lemma: (lemma == form) != (tag in ("VB", "VBP"))))


@cache
def _known_forms() -> dict[str, tuple[str, ...]]:
    """LemmInflect's verb table. It is read as data because importing the package loads NumPy and every word class."""
    spec = find_spec("lemminflect")
    assert spec and spec.origin
    table = gzip.decompress((Path(spec.origin).parent / "resources" / "lemma_lu.csv.gz").read_bytes()).decode()
    return {form: tuple(lemmas.split("/")) for form, lemmas in re.findall(r"(?m)^(.+),verb,(\S+)", table.lower())}


def _guesses(form: str) -> tuple[str, ...]:
    """What regular spelling allows for a form that the table lacks. The lexicon picks among them."""
    if not (match := _ENDINGS.fullmatch(form)):
        return (form,)
    stem, ending = match.groups()
    if ending in ("ies", "ied"):
        stems = [stem + "y", stem + "ie"]
    elif ending == "s":
        stems = [stem]
    elif stem[-1] == stem[-2] and stem[-1] not in "lsfz":
        stems = [stem[:-1], stem]
    else:
        stems = [stem, stem + "e"] + [stem[:-1]] * (stem[-1] == stem[-2])
    return (*sorted(stems, key=lambda lemma: lemma not in _known_forms()), form)
