"""Tiny treebanks with Stanford dependencies. A token is written form/tag/head/relation."""

BRING_UP = "We/PRP/2/nsubj bring/VBP/0/root our/PRP$/4/poss computers/NNS/2/dobj up/RP/2/prt"  # row 1
GO_OVER = "We/PRP/2/nsubj go/VBP/0/root over/IN/2/prep it/PRP/3/pobj"  # row 3
OVER_THERE = "They/PRP/2/nsubj go/VBP/0/root over/RB/4/advmod there/RB/2/advmod"  # row 8
COME_BACK = "They/PRP/2/nsubj come/VBP/0/root back/RB/2/advmod"  # row 7
CATCH_UP = "We/PRP/2/nsubj catch/VBP/0/root up/RP/2/prt with/IN/2/prep them/PRP/4/pobj"  # rows 1 and 3

LEXICON = "bring up\ngo over\ncome back\ncatch up\ncatch up with\n"


def treebank(*sentences):
    blocks = []
    for sentence in sentences:
        cells = (token.split("/") for token in sentence.split())
        rows = (
            f"{n}\t{form}\t{form.lower()}\t{tag}\t{tag}\t_\t{head}\t{relation}\t_\t_\n"
            for n, (form, tag, head, relation) in enumerate(cells, 1)
        )
        blocks.append("".join(rows) + "\n")
    return "".join(blocks)


def load_verbs(project, *sentences, lexicon=LEXICON):
    project.load("lexicon", lexicon)
    project.load("treebank", treebank(*sentences), "verbs.conllx")
