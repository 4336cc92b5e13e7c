"""Invented text whose labels a detector can learn in a moment."""

from itertools import product

NOUNS = ["plan", "map", "clerk", "bus", "cook", "van", "tool", "sum", "oven", "vet", "note", "yard", "dish"]
SUBJECTS = ["We", "They", "Students", "Farmers", "Nurses", "Sailors"]
IDIOMS, LITERALS = ["count on", "look after"], ["sit on", "walk after"]
LEXICON = "\n".join(IDIOMS + LITERALS)
COLUMNS = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def clause(number, subject, phrase, noun, marked):
    """Such as "We count often on the plan": the rule table asks about it. `marked` is None for no label."""
    verb, preposition = phrase.split()
    rows = [
        (subject, "NOUN", "NNS", 2, "nsubj", "*"),
        (verb, "VERB", "VBP", 0, "root", "1:IAV" if marked else "*"),
        ("often", "ADV", "RB", 2, "advmod", "*"),
        (preposition, "ADP", "IN", 6, "case", "1" if marked else "*"),
        ("the", "DET", "DT", 6, "det", "*"),
        (noun, "NOUN", "NN", 2, "obl", "*"),
        ("".join(chr(ord("k") + int(digit)) for digit in f"{number:03}"), "ADV", "RB", 2, "advmod", "*"),
    ]
    lines = [f"# newdoc id = d{number}", f"# sent_id = s{number}"]
    for index, (word, upos, xpos, head, relation, label) in enumerate(rows, 1):
        cells = [index, word, word.lower(), upos, xpos, "_", head, relation, "_", "_", "_" if marked is None else label]
        lines.append("\t".join(map(str, cells)))
    return "\n".join(lines) + "\n\n"


def treebank(start, stop, marks=lambda number, phrase: phrase in IDIOMS):
    """Sentences `start` to `stop`, which go round the four phrases. A made-up last word tells them apart."""
    frames = list(product(NOUNS, SUBJECTS, IDIOMS + LITERALS))
    clauses = (
        clause(number, subject, phrase, noun, marks(number, phrase))
        for number, (noun, subject, phrase) in list(enumerate(frames))[start:stop]
    )
    return COLUMNS + "".join(clauses)


def unlabelled(start, stop):
    return treebank(start, stop, lambda number, phrase: None)


def is_idiom(item):
    tokens = item["sentence"]["tokens"]
    return f"{tokens[1]} {tokens[3]}" in IDIOMS
