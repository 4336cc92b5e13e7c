"""The export formats that carry one layer, by name."""

from annotator.formats import bio, norm
from annotator.formats import treebank_export as treebank
from annotator.formats.writing import Writer
from annotator.text.sentence import ENTITIES, NONSTANDARD, PHRASAL_VERBS

_TEXT = "text/plain; charset=utf-8"

WRITERS = {
    "cupt": Writer(PHRASAL_VERBS, ".cupt", _TEXT, treebank.write_cupt, treebank.omits_undecided),
    "conllu": Writer(PHRASAL_VERBS, ".conllu", _TEXT, treebank.write_conllu, treebank.omits_undecided),
    "dimsum": Writer(PHRASAL_VERBS, ".dimsum", _TEXT, treebank.write_dimsum, treebank.omits_in_dimsum),
    "bio": Writer(ENTITIES, ".bio", _TEXT, bio.write, bio.omits),
    "norm": Writer(NONSTANDARD, ".norm", _TEXT, norm.write, norm.omits),
}
