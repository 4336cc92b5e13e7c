from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator import limits
from annotator.errors import GoldsiftError
from annotator.formats.files import InputFile
from annotator.formats.treebanks import read_treebank
from annotator.layers.phrasal_verbs.lexicon import Lexicon, infer_separable, parse_phrase
from annotator.layers.phrasal_verbs.matching import Match, describe, find_matches, particle_pairs
from annotator.text.lemmas import form_lemmas


def parsed(tree):
    """A sentence from brackets, or from words written as form/TAG/head/relation."""
    if not tree.startswith("("):
        words = [(*word.split("/"), "_", "_") for word in tree.split()]
        tree = "".join(f"{i}\t{w[0]}\t_\t_\t{w[1]}\t_\t{w[2]}\t{w[3]}\t_\t_\n" for i, w in enumerate(words, 1))
        name = "a.conllx" if any(word[3] in ("prep", "prt") for word in words) else "a.conllu"
    else:
        name = "a.mrg"
    (sentence,) = read_treebank(InputFile.from_bytes(name, tree.encode()))
    return sentence


@pytest.mark.parametrize(
    ("phrase", "rows", "tree"),
    [
        # Stanford
        ("bring up", [1], "brought/VBD/0/root it/PRP/1/dobj UP/RP/1/prt"),
        ("try up", [2], "try/VB/0/root giving/VBG/1/xcomp up/RP/2/prt"),
        ("go over", [3], "goes/VBZ/0/root over/IN/1/prep it/PRP/2/pobj"),
        ("go over", [4], "said/VBD/0/root go/VB/1/ccomp over/IN/1/prep lunch/NN/3/pobj"),
        ("go over", [5], "goes/VBZ/0/root fast/RB/1/advmod over/IN/1/prep it/PRP/3/pobj"),
        ("see on", [6], "saw/VBD/0/root cats/NNS/1/dobj on/IN/2/prep mats/NNS/3/pobj"),
        ("go over", [7], "goes/VBZ/0/root over/RB/1/advmod"),
        ("go over", [8], "goes/VBZ/0/root over/RB/3/advmod there/RB/1/advmod"),
        ("check out", [1], "checked/VBD/0/root in/RP/1/prt and/CC/2/cc out/RP/2/conj"),
        ("catch up with", [3], "catch/VB/0/root up/RP/1/prt with/IN/1/prep us/PRP/3/pobj"),
        ("catch up with", [4], "catch/VB/0/root up/RP/4/prt with/IN/1/prep us/PRP/3/pobj"),
        ("set up", [], "set/NN/0/root up/RP/1/prt"),
        ("set up", [], "up/RP/2/prt set/VB/0/root"),
        # UD
        ("bring up", [1], "bring/VB/0/root it/PRP/1/obj up/RP/1/compound:prt"),
        ("go over", [3], "goes/VBZ/0/root over/IN/3/case it/PRP/1/obl"),
        ("see on", [6], "saw/VBD/0/root cats/NNS/1/obj on/IN/4/case mats/NNS/2/nmod"),
        ("go to", [3, 5], "go/VB/0/root to/IN/3/case A/NN/1/obl or/CC/6/cc to/IN/6/case B/NN/3/conj"),
        ("be into", [3], "is/VBZ/3/cop into/IN/3/case jazz/NN/0/root"),
        ("insist on", [3], "insist/VB/0/root on/IN/3/mark going/VBG/1/advcl"),
        ("insist on", [3], "insist/VB/0/root on/IN/4/mark being/VBG/4/cop late/JJ/1/advcl"),
        ("want to", [8], "want/VB/0/root to/TO/3/mark go/VB/1/xcomp"),
        ("look for", [3], "one/NN/0/root I/PRP/3/nsubj looked/VBD/1/acl:relcl for/IN/3/obl"),
        ("look for", [3], "one/NN/0/root I/PRP/3/nsubj looked/VBD/1/acl:relcl for/IN/1/case"),
        ("run out of", [3], "ran/VBD/0/root out/IN/4/case of/IN/2/fixed milk/NN/1/obl"),
        ("check out", [1], "checked/VBD/0/root in/RP/1/compound:prt and/CC/4/cc out/RP/2/conj"),
        # Brackets
        ("call off", [1], "(VP (VBN called) (NP (-NONE- *)) (PRT (RP off)))"),
        ("try up", [2], "(VP (VB try) (S (VP (VBG giving) (PRT (RP up)))))"),
        ("go over", [3], "(VP (VBZ goes) (PP-CLR (IN over) (NP (PRP it))))"),
        ("see on", [6], "(VP (VBD saw) (NP (NP (NNS cats)) (PP (IN on) (NP (NNS mats)))))"),
        ("go back", [7], "(VP (VBD went) (ADVP-DIR (RB back)))"),
        ("go to", [3, 5], "(VP (VB go) (PP (PP (TO to) (NP (NN A))) (CC or) (PP (TO to) (NP (NN B)))))"),
        ("run out of", [3], "(VP (VBD ran) (PP (IN out) (PP (IN of) (NP (NN milk)))))"),
        ("run of", [6], "(VP (VBD ran) (PP (IN out) (PP (IN of) (NP (NN milk)))))"),
        ("want to", [8], "(VP (VB want) (S (VP (TO to) (VP (VB go)))))"),
        # No tree: the rules accept nothing.
        ("bring up", [7], "bring/VB it/PRP up/RP"),
        ("go over", [4], "go/VB over/IN it/PRP"),
        ("try up", [8], "try/VB giving/VBG up/RP"),
    ],
)
def test_rows_of_the_rule_table(phrase, rows, tree):
    sentence = parsed(tree)
    matches = find_matches(sentence, Lexicon([phrase]))
    assert [match.rule for match in matches] == rows
    assert [describe(sentence, match.tokens) for match in matches] == matches


@pytest.mark.parametrize(("tag", "phrase"), [("VBD", "lie down"), ("VB", "lay down")])
def test_one_instance_where_two_entries_match(tag, phrase):
    sentence = parsed(f"(VP ({tag} lay) (PRT (RP down)))")
    assert find_matches(sentence, Lexicon(["lay down", "lie down"])) == [Match((0, 1), phrase, True, True, "prt", 1)]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(["put/VB", "put/NN", "up/RP", "with/IN", "it/PRP"]), min_size=1, max_size=10))
def test_every_occurrence_in_order_is_an_instance(words):
    wanted = [("put/VB", "up/RP"), ("put/VB", "up/RP", "with/IN"), ("put/VB", "with/IN", "with/IN")]
    subsets = [tokens for size in (2, 3) for tokens in combinations(range(len(words)), size)]
    matches = find_matches(parsed(" ".join(words)), Lexicon(["put up", "put up with", "put with with"]))
    assert [match.tokens for match in matches] == sorted(t for t in subsets if tuple(words[i] for i in t) in wanted)


@pytest.mark.parametrize("verbs", [1, 300])
def test_hundreds_of_particles_give_few_instances_and_keep_the_nearest(verbs):
    sentence = parsed("(VP " + "(VB go)" * verbs + "(PRT (RP up))" * 1500 + ")")
    matches = find_matches(sentence, Lexicon(["go up", "go up up up", "go up up up with"]))
    assert len(matches) <= limits.SENTENCE_INSTANCES
    assert Match((verbs - 1, verbs), "go up", True, True, "prt", 1) in matches


def test_a_verb_may_follow_its_preposition():
    sentence = parsed("on/IN/2/case whom/WP/4/obl we/PRP/4/nsubj relied/VBD/0/root")
    assert describe(sentence, (0, 3)) == Match((0, 3), "rely on", True, False, "prep", 5)


@pytest.mark.parametrize(
    "tree",
    [
        "(VP (VBD Gave) (PRT (RP up)) (PRT (RP 5)))",
        "Gave/VBD/0/root up/RP/1/prt 5/RP/1/prt",
        "Gave/VBD/0/root up/RP/1/compound:prt set/NN/1/obj in/RP/3/compound:prt",
    ],
)
def test_particle_pairs_are_valid_phrases(tree):
    assert particle_pairs(parsed(tree)) == ["give up"]


@pytest.mark.parametrize(
    ("form", "lemma"), [("went", "go"), ("’s", "be"), ("blogged", "blog"), ("vaping", "vape"), ("yeets", "yeet")]
)
def test_lemmas_of_known_and_new_verbs(form, lemma):
    assert lemma in form_lemmas(form)


@pytest.mark.parametrize("text", [" Look\xa0forward  TO\u200b", "to look forward to"])
def test_phrases_are_normalised(text):
    assert parse_phrase(text) == "look forward to"


@pytest.mark.parametrize(
    ("text", "why"),
    [("go", "needs a verb and"), ("absorb oneself in", "'oneself' is not a particle"), ("=1+1 up", "is not a verb$")],
)
def test_other_phrases_are_refused_with_the_reason(text, why):
    with pytest.raises(GoldsiftError, match=why):
        parse_phrase(text)


@pytest.mark.parametrize(
    ("phrase", "joined", "split", "separable"),
    [
        ("bring up", 0, 0, True),
        ("put on", 5, 0, False),
        ("put on", 5, 1, True),
        ("look at", 40, 2, False),
        ("talk into", 0, 3, True),
        ("put up with", 0, 0, False),
    ],
)
def test_separability_follows_the_particle_and_the_decisions(phrase, joined, split, separable):
    assert infer_separable(phrase, joined, split) == separable
