"""`goldsift simulate`, and that a real server does what it foretells."""

import json
from xml.etree import ElementTree

import pytest
from django.conf import settings

from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.settings import Settings
from ml.detectors.base import Context, Example
from ml.inputs import Inputs
from ml.routing.replays import ADAPTIVE, PAPER, RANDOM, TweetReplay, VerbReplay
from ml.routing.simulation import Curve, play
from tests.ml.texts import IDIOMS, LEXICON, treebank
from tests.support.routing import answer_batch, corpus_f, gold_spans, train

VERBS = "phrasal_verbs"
NOISY = treebank(0, 160, lambda number, phrase: (phrase in IDIOMS) != (number % 7 == 0))


def examples(path, layer):
    return [Example(each, each.labels[layer]) for each in Inputs([str(path)]).read() if layer in each.labels]


def test_a_curve_is_read_between_its_points():
    curve = Curve([0, 10, 20, 30], [0.2, 0.6, 0.5, 0.9])
    assert [curve.reaches(f) for f in (0.1, 0.4, 0.7, 0.95)] == pytest.approx([0, 5, 25, None])
    assert [curve.at(decisions) for decisions in (5, 99)] == pytest.approx([0.4, 0.9])


def test_a_model_saves_decisions_and_an_erring_annotator_costs_quality(tmp_path):
    (path := tmp_path / "text.cupt").write_text(treebank(0, 160))
    replay = VerbReplay(examples(path, VERBS), Lexicon(LEXICON.splitlines()), Settings())
    paper, random, adaptive = (play(replay, each, 0, most=160, batch=4) for each in (PAPER, RANDOM, ADAPTIVE))
    assert max(adaptive.reaches(1), random.reaches(1)) < 20 and paper.reaches(1) == 160
    assert 0.7 < play(replay, PAPER, 0, most=160, error_rate=0.2).f[-1] < 0.9
    assert play(replay, RANDOM, 1, most=40) == play(replay, RANDOM, 1, most=40) != play(replay, RANDOM, 2, most=40)


@pytest.mark.parametrize("layer", ["nonstandard", "entities"])
def test_the_riskiest_tweets_repay_review_most(layer):
    tweets = examples(settings.FIXTURES / "demo/tweets.jsonl", layer)
    replay = TweetReplay(layer, tweets, Context(), folds=2)
    random, adaptive = (play(replay, each, 0, most=len(tweets)) for each in (RANDOM, ADAPTIVE))
    assert random.f[0] == adaptive.f[0] < 1 == adaptive.f[-1]
    assert adaptive.at(40) > random.at(40)
    assert play(replay, ADAPTIVE, 0, most=len(tweets), error_rate=0.3).f[-1] < 0.95


def test_a_real_server_gives_what_the_simulation_gives(site, tmp_path):
    (text := tmp_path / "text.cupt").write_text(NOISY)
    (lexicon := tmp_path / "lexicon.txt").write_text(LEXICON)
    for corpus, routing, options in (("known", "rules", ()), ("c", "adaptive", ["--ignore-labels"])):
        site.run("configure", corpus, f"routing={routing}", "auto_train=no", "budget=24")
        site.run("import_lexicon", corpus, lexicon)
        site.run("import_treebank", corpus, text, *options)
    plan = ["--seeds", 1, "--batch", 8, "--decisions", 24]
    (found,) = json.loads(site.run("simulate", "known", *plan, "--json"))["layers"]

    gold, admin, served = gold_spans(site.records("known"), VERBS), site.serve().client("boss", "c", "admin"), []
    for _ in range(3):
        answer_batch(admin, VERBS, 8, gold)
        train(admin, VERBS)
        records = map(json.loads, admin.get("corpora/c/export/jsonl/").text.splitlines())
        served.append(corpus_f(records, VERBS, gold))
    assert served == pytest.approx([point["f"] for point in found["strategies"]["adaptive"]["curve"][1:]], abs=1e-4)
    assert 0.7 < served[-1] < 1
    assert "You can stop" in site.run("status", "c")

    table = site.run("simulate", "known", *plan, "--chart", tmp_path / "chart.svg")
    assert f"{100 * served[-1]:.1f}" in next(line for line in table.splitlines() if line.split()[0] == "24")
    assert "Adaptive routing" in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()
    for words, reason in ((["c", "--layer", "entities"], "Too few labels"), (["known", "--seeds", 0], "--seeds must")):
        refused = site.attempt("simulate", *words)
        assert refused.returncode and reason in refused.stderr and not refused.stdout
