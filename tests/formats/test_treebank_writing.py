import subprocess
import sys
from pathlib import Path

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.errors import GoldsiftError
from annotator.formats.files import InputFile
from annotator.formats.treebanks import read_treebank
from annotator.formats.writers import WRITERS
from annotator.formats.writing import Omissions, WriteOptions
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import find_matches, particle_pairs
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span

CASES = Path(__file__).parent.parent / "cases"
READABLE = [path.name[:4] for path in sorted(CASES.glob("tb*")) if path.name[:4] not in ("tb12", "tb13")]
FORMATS = ["conllu", "cupt", "dimsum"]


def read(text):
    return list(read_treebank(InputFile.from_bytes("a", text.encode())))


def sample(prefix):
    return next(CASES.glob(f"{prefix}*")).read_text("utf-8")


def decided(text):
    """The sentences with the file's labels, or else with their `prt` pairs as positives."""
    sentences = read(text)
    for sentence in sentences:
        matches = find_matches(sentence, Lexicon(particle_pairs(sentence)))
        sentence.labels.setdefault(PHRASAL_VERBS, [Span(match.tokens, "PV") for match in matches])
    return sentences


def write(name, sentences, omissions=None, **options):
    return "".join(WRITERS[name].write(sentences, WriteOptions(**options), omissions or Omissions()))


def positives(sentences):
    return [(s.tokens, sorted(span.tokens for span in s.labels[PHRASAL_VERBS])) for s in sentences]


def column(text, number):
    return [line.split("\t")[number] for line in text.split("\n") if "\t" in line]


def assert_round_trip(name, sentences):
    omissions = Omissions()
    written = write(name, sentences, omissions)
    kept = [sentence for sentence in sentences if not WRITERS[name].omits(sentence, WriteOptions())]
    assert omissions.total == len(sentences) - len(kept)
    assert name == "dimsum" or kept == sentences
    assert positives(read(written) if written else []) == positives(kept)
    return written


@pytest.mark.parametrize("prefix", READABLE)
@pytest.mark.parametrize("name", FORMATS)
def test_every_source_round_trips_through_every_format_and_on_to_the_others(prefix, name):
    again = read(assert_round_trip(name, decided(sample(prefix))))
    for other in FORMATS:
        assert_round_trip(other, again)


@st.composite
def labelled_sentences(draw):
    forms = st.sampled_from(["up", "to", "with", "out", "#", "_", "12 000", "a|b", "<1>", "é", '"', "-LRB-"])
    words = draw(st.lists(forms, min_size=1, max_size=9))
    verbs = draw(st.sets(st.sampled_from(range(len(words)))))
    rows = [("gave", "VERB") if i in verbs else (word, "PART") for i, word in enumerate(words)]
    lines = [f"{i}\t{form}\t_\t{tag}\t_\t_\t{i - 1}\tdep\t_\t_\n" for i, (form, tag) in enumerate(rows, 1)]
    (sentence,) = read("# sent_id = s\n" + "".join(lines))
    spans = set()
    for verb in sorted(verbs):
        if after := [i for i, word in enumerate(sentence.tokens) if i > verb and word in ("up", "to", "with", "out")]:
            groups = draw(st.lists(st.sets(st.sampled_from(after), min_size=1, max_size=2), max_size=3))
            spans |= {(verb, *sorted(group)) for group in groups}
    tags = st.sampled_from(["PV", "VPC.semi", "IVPC.full", "IAV"])
    sentence.labels[PHRASAL_VERBS] = [Span(tokens, draw(tags)) for tokens in sorted(spans)]
    return sentence


@pytest.mark.parametrize("name", FORMATS)
@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(labelled_sentences(), min_size=1, max_size=3))
def test_any_spans_round_trip(name, sentences):
    assert_round_trip(name, sentences)


def test_what_is_not_edited_comes_back_unchanged():
    source = sample("tb14").replace("# text = Staff", "# note=kept  as it is\n# text = Staff")
    assert write("conllu", read(source)).replace("# annotated = phrasal_verbs\n", "") == source
    for prefix in ("tb05", "tb06", "tb09", "tb11"):
        written = write("cupt", decided(sample(prefix)))
        assert all(column(written, number) == column(sample(prefix), number) for number in range(10))
        assert {line for line in sample(prefix).split("\n") if line.startswith("#")} <= set(written.split("\n"))
    assert column(write("cupt", read(sample("tb09"))), 10) == column(sample("tb09"), 10)


def test_decisions_replace_the_files_phrasal_verbs_and_other_expressions_pass_through():
    sentences = read(sample("tb14"))
    sentences[0].labels[PHRASAL_VERBS] = []
    assert "MWECat=V.VPC" not in write("conllu", sentences) + write("cupt", sentences)
    assert column(write("cupt", sentences), 10)[5:] == ["*", "1:LVC.full", "*", "1", "*"]
    assert "".join(column(write("dimsum", sentences), 4)) == "OOOOO" + "OBoIO"
    plain = read(write("cupt", sentences).replace("MWECat=V.LVC.full|MWELemma=take <1> nap|MWELen=3", "_"))
    assert column(write("conllu", plain), 9)[6] == "MWECat=V.LVC.full|MWELemma=take <1> nap|MWELen=3"


def test_extra_columns_move_to_misc():
    misc = column(write("conllu", read(sample("tb11"))), 9)[4]
    assert misc == "MWECat=V.VPC.full|MWELemma=rip <1> off|MWELen=3|Supersense=v.social"
    plus = decided("# global.columns = FORM ID MY:NER\nOslo\t1\tB-LOC\n\nsnow\t1\t_\n")
    assert column(write("cupt", plus), 9) == ["MY:NER=B-LOC", "_"]


def test_dimsum_rows():
    rows = write("dimsum", read(sample("tb11"))).split("\n")[3:6]
    assert rows == [
        "4\trip\trip\tVERB\tB\t0\t\tv.social\tdemo-000001-0001",
        "5\tus\twe\tPRON\to\t0\t\t\tdemo-000001-0001",
        "6\toff\toff\tADP\tI\t4\t\t\tdemo-000001-0001",
    ]


def test_dimsum_leaves_out_what_it_cannot_hold():
    idiom = sample("tb10").replace("IVPC.full", "VID")
    omissions = Omissions()
    written = write("dimsum", read(sample("tb09")) + read(idiom), omissions)
    assert [sentence.id for sentence in read(written)] == ["s2", "f2"]
    assert sorted(omissions.reasons.values()) == [1, 1]


@pytest.mark.parametrize(("edition", "particle"), [("1.3", "1:VPC.full"), ("2.0", "1:IVPC.full")])
def test_cupt_names_its_edition_and_uses_its_categories(edition, particle):
    sentences = decided(sample("tb08")) + read(sample("tb10"))
    sentences[0].labels[PHRASAL_VERBS] = [Span((1, 2), "PV")]
    written = write("cupt", sentences, edition=edition)
    assert written.split("\n")[1] == f"# parseme_edition = {edition}"
    assert written.count("global.columns") == 1
    assert [cell for cell in column(written, 10) if ":" in cell] == ["1:IAV", particle, particle]
    assert all("source_sent_id" in sentence.metadata for sentence in conllu.parse(written))


def test_an_unknown_edition_is_refused():
    with pytest.raises(GoldsiftError, match=r"choose from 1\.1"):
        WriteOptions(edition="3")


@pytest.mark.parametrize("name", ["conllu", "cupt"])
def test_a_document_survives_the_omission_of_its_first_sentence(name):
    second = read(sample("tb14").replace("d1\n", "d1\n# meta::genre = review\n", 1))
    second[0].labels.clear()
    tweet = Sentence("1", "tweets", "hi", ["hi"], [(0, 2)])
    omissions = Omissions()
    written = read(write(name, [*read(sample("tb11")), tweet, *second], omissions))
    assert (written[-1].document, written[-1].meta) == ("d1", {"genre": "review"})
    assert omissions.reasons == {"undecided": 1}


def test_ids_are_unique_and_ud_tools_accept_the_export(tmp_path):
    sentences = [s for prefix in ("tb05", "tb05", "tb07", "tb09", "tb11", "tb14") for s in decided(sample(prefix))]
    sentences[1].id = "r1 2"
    path = tmp_path / "all.conllu"
    path.write_text(write("conllu", sentences), "utf-8")
    ids = [sentence.metadata["sent_id"] for sentence in conllu.parse(path.read_text("utf-8"))]
    assert ids[:4] == ["r1", "r1_2", "r1-2", "r2"]
    command = [Path(sys.executable).parent / "udvalidate", "--lang", "en", "--level", "2", path]
    result = subprocess.run(command, capture_output=True, text=True)
    # Some samples have enhanced dependencies and some have none, which the validator minds in one file.
    complaints = [line for line in result.stderr.split("\n") if line.startswith("[") and "edeps-only-some" not in line]
    assert "***" in result.stderr
    assert complaints == []
