import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats.files import InputFile
from annotator.formats.treebanks import read_treebank, treebank_format
from annotator.formats.writers import WRITERS
from annotator.formats.writing import Omissions, WriteOptions
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import find_matches, particle_pairs
from annotator.text.sentence import PHRASAL_VERBS, Span

CASES = Path(__file__).parent.parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))
TREEBANKS = [case for case in EXPECTED if case["kind"] == "treebank"]
DIMSUM = "1\tGive\tgive\tVERB\tB\t0\t\tv.social\td.1\n2\tit\tit\tPRON\to\t0\t\t\td.1\n3\tup\tup\tADP\tI\t1\t\t\td.1\n"


def read(text, name="a"):
    return list(read_treebank(InputFile.from_bytes(name, text.encode())))


def sample(prefix):
    return next(CASES.glob(f"{prefix}*")).read_text("utf-8")


def row(id, form="w", head=0, relation="dep", misc="_", *more):
    return "\t".join(map(str, [id, form, "_", "X", "_", "_", head, relation, "_", misc, *more])) + "\n"


def reading(sentences):
    return [(s.tokens, s.text, s.offsets, s.syntax, s.labels) for s in sentences]


@pytest.mark.parametrize("case", TREEBANKS, ids=lambda case: case["file"])
def test_cases_are_read_without_help_from_their_names(case):
    file = InputFile.from_bytes("a", (CASES / case["file"]).read_bytes())
    if "refused" in case:
        with pytest.raises(InputError, match=f"line {case['refused']['line']}: {case['refused']['cause']}"):
            list(read_treebank(file))
        return
    sentences = list(read_treebank(file))
    assert [sentence.tokens for sentence in sentences] == case["sentences"]
    assert [[s.text[start:end] for start, end in s.offsets] for s in sentences] == case["sentences"]
    spans = [[i, list(span.tokens)] for i, s in enumerate(sentences) for span in s.labels.get(PHRASAL_VERBS, [])]
    assert spans == case.get("phrasal_verbs", [])
    assert all(bool(sentence.labels) == ("phrasal_verbs" in case) for sentence in sentences)


def test_tweets_and_lexicons_are_not_taken_for_treebanks():
    for case in EXPECTED:
        if case["kind"] != "treebank":
            file = InputFile.from_bytes(
                case["file"], (CASES / case["file"]).read_bytes(), case.get("encoding", "utf-8")
            )
            assert treebank_format(file) is None, case["file"]


@pytest.mark.parametrize("prefix", ["tb05", "tb08", "tb09", "tb11", "tb14"])
@pytest.mark.parametrize(
    ("clean", "saved"), [("\n", "\r"), ("\n", " \n"), ("\n", "\t\t\n"), ("\t", " \t  "), ("\n\n", "\n\n \n\n\ufeff")]
)
def test_tables_as_people_save_them(prefix, clean, saved):
    assert reading(read("\n" + sample(prefix).replace(clean, saved))) == reading(read(sample(prefix)))


@pytest.mark.parametrize(("prefix", "repeats"), [("tb02", 5000), ("tb05", 400)])
def test_long_files_keep_their_sentences_and_line_numbers(prefix, repeats):
    text = sample(prefix) * repeats
    assert [s.tokens for s in read(text)] == [s.tokens for s in read(sample(prefix))] * repeats
    with pytest.raises(InputError) as refusal:
        read(text + "stray")
    assert refusal.value.line == text.count("\n") + 1


def test_brackets_keep_phrases_but_not_those_of_traces():
    (sentence,) = read("*x* (C) 1990 *x*\n(TOP (-NONE- *))( (S (NP (-NONE- *)) (VP (VB\nGo) (PRT (RP on))) ('' '')))")
    assert sentence.tokens == ["Go", "on", '"']
    assert sentence.syntax.phrases == [("ROOT", 0, 3, -1), ("S", 0, 3, 0), ("VP", 0, 2, 1), ("PRT", 1, 2, 2)]


def test_documents_carry_their_metadata():
    first = f"# newdoc id = d\n# meta::genre = news\n# meta::summary = {'long ' * 99}\n\n# sent_id = s\n# speaker = A\n"
    sentences = read(f"{row(1)}\n{first}{row(1)}\n{row(1)}\n# newdoc\n{row(1)}", "f.conllu")
    assert [(s.id, s.has_own_id, s.document, s.meta) for s in sentences] == [
        ("f-1", False, "f", {}),
        ("s", True, "d", {"genre": "news", "speaker": "A"}),
        ("f-3", False, "d", {"genre": "news"}),
        ("f-4", False, "f-2", {}),
    ]


@pytest.mark.parametrize(
    ("comment", "text", "offsets"),
    [
        ("# text = gonna  go!\n", "gonna  go!", [(0, 5), (0, 5), (7, 9), (9, 10)]),
        ("# text = something else\n", "gonna go!", [(0, 5), (0, 5), (6, 8), (8, 9)]),
        ("", "gonna go!", [(0, 5), (0, 5), (6, 8), (8, 9)]),
    ],
)
def test_words_that_do_not_spell_their_token_share_its_offsets(comment, text, offsets):
    rows = row("1-2", "gonna") + row(1, "going") + row(2, "to") + row(3, "go", misc="SpaceAfter=No") + row(4, "!")
    (sentence,) = read(comment + rows)
    assert (sentence.text, sentence.offsets) == (text, offsets)


def test_labels_in_misc_annotate_whole_documents_and_no_others():
    unlabelled = "# newdoc id = other\n" + row(1, "MWECat") + "\n"
    sentences = read(unlabelled + "# newdoc\n" + row(1) + "\n" + sample("tb14").partition("\n")[2] + unlabelled)
    talk = Span((1, 3), "VPC.full", phrase="talk through")
    assert [sentence.labels.get(PHRASAL_VERBS) for sentence in sentences] == [None, [], [talk], [], None]


def test_blind_cupt_is_not_annotated_and_idioms_are_not_phrasal_verbs():
    idiom = row(1, "take", 0, "root", "_", "1:IAV") + row(2, "care", 1, "obj", "_", 1) + row(3, "of", 1, "obl", "_", 1)
    assert [s.labels for s in read(row(1, "w", 0, "root", "_", "_") + "\n" + idiom)] == [{}, {PHRASAL_VERBS: []}]


def test_dimsum_tells_phrasal_verbs_by_their_parts_of_speech():
    have_to = "1\thave\thave\tVERB\tB\t0\t\t\t\n2\tto\tto\tPART\tI\t1\t\t\t\n"
    assert [(s.id, s.labels[PHRASAL_VERBS]) for s in read(DIMSUM + "\n" + have_to)] == [
        ("d.1", [Span((0, 2), "PV", phrase="give up")]),
        ("a-2", []),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (" \n\n", "the file is empty"),
        ("Dear all,\n", "line 1: this is no treebank"),
        ("# global.columns = ID FORM\n", "has no sentences"),
        ("# global.columns = FORM\nw\n", "line 1: global.columns must name ID"),
        (row(1) + row(2, head=3), "line 2: HEAD is '3'"),
        ("# c\n" + row("1-2") + row(1) + row(2, head="x"), "line 4: HEAD is 'x'"),
        (row(1) + row(2, head=3) + row(3, head=2), "line [23]: .* cycle"),
        (row(1, head=1), "line 1: .* cycle"),
        (row(1) + row(3), "line 2: the ID is '3' where 2"),
        (row(1) + row(1), "line 2: a new sentence starts here"),
        (row(1) + row("2-3") + row(2), "line 2: the range goes past"),
        (row(1) + row(2, ""), "line 2: the word's FORM is empty"),
        (row(1) + row(2, "w", 1, "prep_over"), "line 2: .* collapsed"),
        (row(1) + "\n# sent_id = 2\n", "line 3: .* cut short"),
        ("# text = w x\n" + row(1), "line 2: .* cut short"),
        (row(1, "go", 0, "root", "MWECat=V.IAV|MWELemma=go <1> to|MWELen=3"), "line 1: MWELemma .* do not fit"),
        (row(1, "w", 0, "root", "_", 1), "line 1: .* lacks a category"),
        (DIMSUM.replace("\tI\t", "\tO\t"), "line 1: the tags"),
        ("".join(map(row, range(1, 2002))), "line 2001: the sentence has over 2,000 words"),
        (row(1) + "x" * 2**21, "line 1: no blank line"),
        ("(S (NN a))\n(S (NN b)))", "line 2: a closing bracket"),
        ("(ROOT (NN a))\n(ROOT (S (NN b))\n(ROOT (NN c)))", "line 2: .* never closed"),
        ("( (S\n(NP the dog)))", "line 2: 'the' has no part-of-speech tag"),
        ("(S " * 201 + "(NN a)" + ")" * 201, "line 1: .* over 200 brackets deep"),
        ("(S " + "(NN a)" * 2001 + ")", "line 1: .* over 2,000 words"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_are_refused_with_their_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


PIECES = ["", "\t", "\n", "\n\n", " ", "(", ")", "#", "_", "*", "0", "2", "9", "-", ".", ":", ";", "|", "²", "\xa0"]
WHOLE = [DIMSUM, *(sample(case["file"]) for case in TREEBANKS if "refused" not in case)]


@pytest.mark.parametrize("whole", WHOLE, ids=range(len(WHOLE)))
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 3), st.sampled_from(PIECES)), min_size=1, max_size=3))
def test_damaged_files_are_refused_with_a_line_or_usable_throughout(whole, edits):
    for place, length, piece in edits:
        place = len(whole) * place // 1000
        whole = whole[:place] + piece + whole[place + length :]
    try:
        sentences = read(whole)
    except InputError as refusal:
        assert 1 <= refusal.line <= whole.count("\n") + 1
        return
    for sentence in sentences:
        assert all(0 <= start < end <= len(sentence.text) for start, end in sentence.offsets)
        matches = find_matches(sentence, Lexicon(particle_pairs(sentence)))
        sentence.labels.setdefault(PHRASAL_VERBS, [Span(match.tokens, "PV") for match in matches])
    for name in ("conllu", "cupt"):
        written = "".join(WRITERS[name].write(sentences, WriteOptions(), Omissions()))
        assert [s.tokens for s in read(written, f"a.{name}")] == [s.tokens for s in sentences]


def test_reading_and_matching_load_no_heavy_library():
    script = f"""
import sys
from annotator.formats.files import input_files
from annotator.formats.treebanks import read_treebank
from annotator.layers.phrasal_verbs.matching import particle_pairs
for file in input_files([{str(CASES / "tb01_unlabelled_root.mrg")!r}]):
    print(particle_pairs(next(read_treebank(file))), sys.modules.keys() & {{"numpy", "nltk", "lemminflect"}})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "['turn off'] set()"
