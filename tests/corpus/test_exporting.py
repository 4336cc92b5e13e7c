import pytest

from tests.support.project import Project
from tests.support.samples import BRING_UP, COME_BACK, load_verbs


def marked(record, layer):
    return record["tokens"], [span["tokens"] for span in record["spans"] if span["layer"] == layer]


@pytest.mark.parametrize(
    ("format_name", "kind", "layer"),
    [
        ("cupt", "treebank", "phrasal_verbs"),
        ("conllu", "treebank", "phrasal_verbs"),
        ("dimsum", "treebank", "phrasal_verbs"),
        ("bio", "tweets", "entities"),
        ("norm", "tweets", "nonstandard"),
    ],
)
def test_an_export_imports_to_the_same_tokens_and_spans(demo, tmp_path, format_name, kind, layer):
    ann = demo.member("ann")
    for item in ann.lease(count=20):
        ann.answer(item, item["options"][-1:])
    of_kind = demo.records()[:98] if kind == "treebank" else demo.records()[98:]
    decided = [marked(record, layer) for record in of_kind if layer not in record["undecided"]]
    response = demo.member("admin", "admin").get(f"/api/corpora/test/export/{format_name}/")
    assert int(response["X-Sentences-Omitted"]) == len(of_kind) - len(decided) > 0
    copy = Project(tmp_path, "copy")
    copy.load(kind, response.getvalue().decode())
    assert [marked(record, layer) for record in copy.records()] == decided


def test_corpus_text_cannot_start_a_formula(project):
    project.load("lexicon", "bring up\n")
    project.load(
        "treebank",
        "# sent_id = =1+1\n"
        "1\tBring\tbring\tVERB\tVB\t_\t0\troot\t_\t_\n2\tup\tup\tADP\tRP\t_\t1\tcompound:prt\t_\t_\n\n",
    )
    assert ",'=1+1," in project.export("instances")


def test_the_lexicon_export_tells_given_from_inferred_separability(project):
    load_verbs(project, BRING_UP, COME_BACK, lexicon="phrase,separable\nbring up,\ncome back,no\n")
    assert project.export("lexicon").splitlines()[1:] == ["bring up,yes,yes,no,1,0,1", "come back,no,no,no,1,0,0"]


def test_a_record_is_one_line_for_every_reader(project):
    project.load("tweets", '{"id": "1", "text": "dried off\\u2028warming up"}\n')
    assert len(project.export("jsonl").splitlines()) == 1
    assert project.records()[0]["text"] == "dried off\u2028warming up"


def test_word_classes_are_added_on_request(project):
    project.load("tweets", "my\tmy\nPS4\tPS4\n2mr\ttomorrow\n", "words.norm")
    assert project.records(word_classes=True)[0]["word_classes"] == ["IV", "correct-OOV", "ill-OOV"]
