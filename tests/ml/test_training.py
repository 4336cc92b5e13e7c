import shutil

import pytest

from annotator.models import Item, Job
from ml.detectors.catalogue import load_detector
from ml.examples import read_examples
from ml.models import Version, models_folder
from ml.training import schedule, suggesting, versions
from ml.training.material import Material
from ml.training.requests import TRAIN
from tests.ml.texts import IDIOMS, is_idiom, treebank, unlabelled

VERBS = "phrasal_verbs"


def live(project):
    return versions.live_version(project.corpus, VERBS)


def test_examples_hold_people_and_files_but_never_a_model(labelled, ask):
    labelled.load("treebank", unlabelled(200, 220), "open.cupt")
    ann = labelled.member("ann")
    yes, no = ann.lease(count=2)
    ann.answer(yes, yes["options"])
    ann.answer(no)
    labelled.corpus.instances.filter(decision=None).update(probability=0.9)
    labelled.corpus.instances.filter(decision=None).update(decision=True, origin="model")
    examples = read_examples(labelled.corpus, VERBS)
    labelled.corpus.instances.filter(origin="model").update(decision=None, origin="")

    assert len(examples) == 202
    assert all(example.complete for example in examples[:200])
    assert [(len(e.spans), e.negatives, e.complete) for e in examples[200:]] == [
        (1, set(), False),
        (0, {(1, 3)}, False),
    ]


def test_rule_labels_teach_but_never_judge(demo, ask):
    examples = read_examples(demo.corpus, VERBS)
    assert examples and all(example.by_rule and not example.spans and not example.complete for example in examples)
    job = ask("train", layer=VERBS)
    assert job.message.startswith("Too few labels") and not Version.objects.exists()


def test_entity_examples_say_which_tweets_have_taught_the_word_detector(demo):
    def marked(layer, spans_of):
        return {example.sentence.id: spans_of(example) for example in read_examples(demo.corpus, layer)}

    words = marked("nonstandard", lambda example: example.spans)
    assert any(words.values())
    assert marked("entities", lambda example: example.sentence.labels["nonstandard"]) == words


def test_one_class_is_done_with_a_message(verbs, ask):
    verbs.load("treebank", treebank(0, 40, lambda number, phrase: False), "none.cupt")
    assert "one class only" in ask("train", layer=VERBS).message


def test_a_version_ships_every_label_and_is_scored_without_the_held_out(labelled, ask):
    job = ask("train", layer=VERBS)
    version, material = live(labelled), Material.read(labelled.corpus, VERBS)
    assert job.result["version"] == version.number == 1
    assert version.data["sentences"] == 200 and version.settings["scheme"] == "broad"
    assert 20 < version.data["held_out"] < 60 and version.score["f"] == 1
    assert versions.trial_sentences(version).isdisjoint(material.held_out)

    assert ask("train", layer=VERBS).message.startswith("Nothing has changed")
    labelled.load("treebank", treebank(200, 300), "more.cupt")
    later = Material.read(labelled.corpus, VERBS).held_out
    assert later[: len(material.held_out)] == material.held_out and len(later) > len(material.held_out)


def test_a_clearly_worse_version_stays_off_until_an_admin_chooses_it(verbs, ask):
    by_noun = treebank(0, 200, lambda number, phrase: number // 24 % 2 == 0)  # which the gap baseline cannot see
    verbs.load("treebank", by_noun, "labelled.cupt")
    verbs.load("treebank", unlabelled(200, 220), "open.cupt")
    ask("train", layer=VERBS)
    suggested = list(verbs.corpus.items.order_by("id").values_list("suggestion", flat=True))

    job = ask("train", layer=VERBS, detector="gap")
    assert "Clearly worse than version 1" in job.message and live(verbs).number == 1

    ask(f"versions/{VERBS}/2/live")
    assert live(verbs).number == 2
    assert list(verbs.corpus.items.order_by("id").values_list("suggestion", flat=True)) != suggested
    ask(f"versions/{VERBS}/1/live")
    assert list(verbs.corpus.items.order_by("id").values_list("suggestion", flat=True)) == suggested
    listed = ask.admin.get("/api/corpora/test/versions/").json()
    assert [(row["number"], row["detector"], row["live"]) for row in listed] == [
        (2, "gap", False),
        (1, "default", True),
    ]


def test_a_phrase_that_only_a_label_named_is_hidden_from_scoring(project):
    project.load("lexicon", "sit on\nwalk after\ncount on", "lexicon.txt")
    project.load("treebank", treebank(0, 40), "labelled.cupt")
    material = Material.read(project.corpus, VERBS)
    assert material.context.lexicon.keys() - material.blind_context.lexicon.keys() == {"look after"}


@pytest.mark.parametrize("part", [suggesting.PART, 7])
def test_new_text_gets_suggestions_with_the_least_sure_first(labelled, ask, monkeypatch, part):
    monkeypatch.setattr(suggesting, "PART", part)
    ask("train", layer=VERBS)
    labelled.load("treebank", unlabelled(200, 220), "open.cupt")
    items = labelled.member("ann").lease(count=20)
    assert [bool(item["suggestion"]) for item in items] == [is_idiom(item) for item in items]
    confidence = [Item.objects.get(id=item["id"]).confidence for item in items]
    assert len(items) == 20 and confidence == sorted(confidence) and confidence[0] < confidence[-1]


def test_lost_files_neither_fail_an_import_nor_block_training(labelled, ask):
    ask("train", layer=VERBS)
    shutil.rmtree(live(labelled).folder)
    labelled.load("treebank", unlabelled(200, 220), "open.cupt")
    assert "Train a new version" in ask.admin.get(f"/api/corpora/test/versions/{VERBS}/1/download/").json()["detail"]
    assert ask("train", layer=VERBS).result["version"] == 2


def test_training_clears_old_files_and_those_of_a_killed_job(labelled, ask, monkeypatch):
    monkeypatch.setattr(versions, "KEPT", 1)
    ask("train", layer=VERBS)
    (root := models_folder(labelled.corpus.id)).joinpath(f"{VERBS}-2-killed").mkdir()
    for name in ("gap", "svm"):
        ask("train", layer=VERBS, detector=name, force=True)
    assert list(root.glob(f"{VERBS}-*")) == [live(labelled).folder]
    assert load_detector(versions.files_of(live(labelled))).name == "svm"
    assert ask.admin.post(f"/api/corpora/test/versions/{VERBS}/1/live/").status_code == 400


def test_training_starts_after_a_pause_and_only_when_something_changed(verbs):
    watcher, clock = schedule.Watcher(), iter(range(0, 10_000, schedule.QUIET_SECONDS))

    def trainings_after(looks):
        for _ in range(looks):
            watcher.look(next(clock))
        verbs.work()
        return Job.objects.filter(task=TRAIN).count()

    verbs.load("treebank", treebank(0, 40, lambda number, phrase: False), "none.cupt")
    assert trainings_after(1) == 0
    assert trainings_after(1) == 1
    assert trainings_after(30) == 1, "a corpus that cannot train is left alone"
    verbs.load("treebank", treebank(40, 44), "few.cupt")
    assert trainings_after(3) == 1
    verbs.configure(auto_train=False)
    verbs.load("treebank", treebank(44, 100), "many.cupt")
    assert trainings_after(3) == 1
    verbs.configure(auto_train=True)
    assert trainings_after(3) == 2 and live(verbs).data["sentences"] == 100
    verbs.configure(scheme="parseme")
    assert trainings_after(3) == trainings_after(3) == 3 and live(verbs).settings["scheme"] == "parseme"


def test_under_adaptive_routing_a_version_leaves_the_items_alone(labelled, ask):
    labelled.load("treebank", unlabelled(200, 220), "open.cupt")
    labelled.configure(routing="adaptive")
    ask("train", layer=VERBS)
    assert not Version.objects.exists()
    assert labelled.spans(200) == [([1, 3], "model")]
    before = list(labelled.corpus.items.order_by("id").values_list("suggestion", "rank"))
    ask("train", layer=VERBS, detector="gap")
    assert live(labelled) and list(labelled.corpus.items.order_by("id").values_list("suggestion", "rank")) == before


def test_labels_over_rest_change_the_next_suggestions_through_a_worker(site, tmp_path):
    (tmp_path / "open.cupt").write_text(unlabelled(0, 60))
    (tmp_path / "lexicon.txt").write_text("\n".join([*IDIOMS, "sit on", "walk after"]))
    site.run("import_lexicon", "c", tmp_path / "lexicon.txt")
    site.run("import_treebank", "c", tmp_path / "open.cupt")
    boss = site.serve().client("boss", "c", "admin")

    items = boss.lease(count=24)
    assert [item["suggestion"] for item in items] == [None] * 24
    for item in items:
        assert boss.answer(item, item["options"] if is_idiom(item) else []).status_code == 201
    job = boss.finish(boss.post("corpora/c/train/", json={"layer": VERBS}))
    assert job["state"] == "done" and job["result"]["live"], job

    items = boss.lease(count=36)
    assert len(items) == 36
    assert [bool(item["suggestion"]) for item in items] == [is_idiom(item) for item in items]
