import json
import subprocess
import sys

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from ml.detecting import OUTPUT_FORMATS
from ml.inputs import Inputs
from tests.ml.texts import treebank

VERBS = "phrasal_verbs"


@pytest.fixture
def command(transactional_db, capfd):
    def run(*words):
        capfd.readouterr()
        call_command(*map(str, words))
        return capfd.readouterr().out

    return run


def found(records):
    return [[(span["layer"], span["tokens"], span["origin"]) for span in record["spans"]] for record in records]


def test_detect_ignores_labels_and_reads_raw_text(command, labelled, tmp_path):
    (wrong := tmp_path / "wrong.cupt").write_text(treebank(200, 204, lambda number, phrase: number == 203))
    with pytest.raises(CommandError, match="no trained detector"):
        command("detect", "test", wrong)
    assert command("train", "test").startswith("phrasal_verbs: Version 1")

    hit = [(VERBS, [1, 3], "model")]
    assert found(map(json.loads, command("detect", "test", wrong).splitlines())) == [hit, hit, [], []]
    (raw := tmp_path / "raw.txt").write_text(
        "Café owners count often on the bus\nThey sit often on the map\n", "cp1252"
    )
    command("detect", "test", raw, "--encoding", "cp1252", "-o", output := tmp_path / "out.jsonl")
    assert found(map(json.loads, output.read_text().splitlines())) == [[(VERBS, [2, 4], "model")], []]
    with pytest.raises(CommandError, match=r"raw\.txt, line 1"):
        command("detect", "test", raw)
    with pytest.raises(CommandError, match="no detector for that layer"):
        command("detect", "test", wrong, "--format", "bio")


def test_every_layer_labels_every_input_in_every_format(command, labelled, tmp_path):
    labelled.load("tweets", settings.FIXTURES / "demo/tweets.jsonl")
    assert command("train", "test").count("is live") == 3
    (raw := tmp_path / "raw.txt").write_text("We count often on the bus\ncant believe im finally in Paris\n")
    (trees := tmp_path / "trees.cupt").write_text(treebank(200, 202))
    records = map(json.loads, command("detect", "test", raw).splitlines())
    assert {span["layer"] for record in records for span in record["spans"]} == {VERBS, "nonstandard", "entities"}
    for name in OUTPUT_FORMATS:
        for path in (raw, trees):
            assert "count" in command("detect", "test", path, "--format", name), (name, path)

    (posts := tmp_path / "posts.csv").write_text('id,text\n1,"We count often on\nthe bus 🚌"\n', "utf-8")
    command("detect", "test", posts, "--format", "cupt", "-o", output := tmp_path / "posts.cupt")
    [sentence] = Inputs([str(output)]).read()
    assert sentence.text == "We count often on the bus 🚌"
    assert [span.tokens for span in sentence.labels[VERBS]] == [(1, 3)]


def test_evaluate_by_folds_and_on_a_file(command, labelled, tmp_path):
    (result,) = json.loads(command("evaluate", "test", "--detector", "all", "--folds", 2, "--json"))["layers"]
    scores = {system["detector"]: system for system in result["systems"]}
    assert list(scores) == ["gap", "tagger", "svm", "default"]
    assert scores["default"]["gold"] == 100 and scores["default"]["f"] > 0.9

    (test := tmp_path / "test.cupt").write_text(treebank(196, 236, lambda number, phrase: phrase == "count on"))
    table = command("evaluate", "test", "--test", test)
    assert table.splitlines()[2].split()[:4] == ["default", "50.0", "100.0", "66.7"]
    assert "also holds 4 of the test sentences" in table
    (raw := tmp_path / "raw.txt").write_text("No labels here\n")
    for words, message in [
        (["--test", raw], "no labels for phrasal_verbs"),
        (["--folds", 1], "at least 2 folds"),
        (["--detector", "joint"], "gap, tagger, svm"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("evaluate", "test", *words)


def test_rest_detects_text_and_files_and_scores_a_file(labelled, ask):
    assert ask.admin.post("/api/corpora/test/detect/", {"text": "Hello"}).status_code == 400
    ask("train", layer=VERBS)
    tried = ask("detect", text="We count often on the bus\n\nNothing")
    assert found(tried.result["records"]) == [[(VERBS, [1, 3], "model")], []]

    def upload():
        return [SimpleUploadedFile("new.cupt", treebank(200, 208).encode())]

    job = ask("detect", "multipart", files=upload(), format="cupt")
    assert b"".join(ask.admin.get(job.result["download"]).streaming_content).count(b"\t1:") == 4
    assert ask.admin.get(f"/api/jobs/{tried.id}/detections/").status_code == 404
    assert ask("evaluate", "multipart", files=upload(), layer=VERBS).result["systems"][0]["gold"] == 4
    assert not any((settings.HOME / "uploads").glob("*/new.cupt"))


def test_a_downloaded_detector_needs_no_django(labelled, ask, tmp_path):
    ask("train", layer=VERBS)
    download = ask.admin.get(f"/api/corpora/test/versions/{VERBS}/1/download/")
    (tmp_path / "verbs.zip").write_bytes(b"".join(download.streaming_content))
    script = """
import sys, ml
(found,) = ml.detect(ml.load_detector("verbs.zip"), "We count often on the bus")
print(found.words, found.offsets, "django" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert printed.stdout == "count on [(3, 8), (15, 17)] False\n", printed.stderr
