import pytest

from annotator.formats.tweets import tweet
from annotator.text.sentence import Span
from ml.consistency.suspects import find_suspects
from ml.detectors.base import Example, Prediction
from tests.ml.texts import IDIOMS, treebank, unlabelled

VERBS = "phrasal_verbs"


def suspects_of(client, layer=VERBS):
    return client.get("/api/corpora/test/consistency/", {"layer": layer}).json()["suspects"]


def test_flipped_decisions_come_first(verbs, ask):
    verbs.load("treebank", treebank(0, 120, lambda number, phrase: (phrase in IDIOMS) != (number in (8, 51))), "a.cupt")
    assert suspects_of(ask.admin) == []
    ask("consistency", layer=VERBS)
    top = sorted(suspects_of(ask.admin)[:2], key=lambda suspect: suspect["sentence"]["position"])
    assert [(s["sentence"]["position"], s["tokens"], s["marked"]) for s in top] == [
        (8, [1, 3], False),
        (51, [1, 3], True),
    ]
    assert all(s["doubt"] > 0.8 and (s["agree"], s["differ"]) == (0, 29) for s in top)
    assert all(rival["marked"] != s["marked"] for s in top for rival in s["rivals"])
    assert b'href="/c/test/sentences/51/"' in ask.admin.get("/c/test/consistency/").content


def test_a_corrected_decision_leaves_the_list(verbs, ask):
    verbs.load("treebank", unlabelled(0, 12), "a.cupt")
    ann = verbs.member("ann")
    first, second, odd = [item for item in ann.lease(count=12) if "count" in item["sentence"]["tokens"]]
    for item in (first, second):
        ann.answer(item, item["options"])
    key = ann.answer(odd)
    ask("consistency", layer=VERBS)
    assert suspects_of(ask.admin)[0]["sentence"]["position"] == odd["sentence"]["position"]
    assert ann.send(odd, undo=key).status_code == 201
    assert suspects_of(ask.admin) == []


def marked(text, *spans):
    return Example(tweet(text, "1"), [Span(tokens, tag) for tokens, tag in spans])


@pytest.mark.parametrize(
    ("layer", "examples", "expected"),
    [
        ("nonstandard", [marked("see u", ((1,), "ill-OOV"))] * 3 + [marked("miss u")], (3, (1,), "")),
        ("entities", [marked("in New York", ((1, 2), "place"))] * 3 + [marked("to New York")], (3, (1, 2), "")),
        ("entities", [marked("in Rome", ((1,), "place"))] * 3 + [marked("to Rome", ((1,), "band"))], (3, (1,), "band")),
    ],
)
def test_the_odd_one_out_is_found_without_a_detector(layer, examples, expected):
    (suspect,) = find_suspects(layer, examples, [None] * len(examples), 10)
    assert (suspect.occurrence.example, suspect.occurrence.tokens, suspect.occurrence.label) == expected


def test_part_of_a_longer_name_is_no_inconsistency():
    examples = [marked("in York", ((1,), "place"))] * 3 + [marked("the York Times", ((1, 2), "company"))]
    assert find_suspects("entities", examples, [None] * 4, 10) == []


def test_a_confident_detector_disputes_a_word_that_has_no_peers():
    guesses = [Prediction([Span((0,), "ill-OOV", probability=probability)]) for probability in (0.95, 0.6)]
    (suspect,) = find_suspects("nonstandard", [marked("tmrw then"), marked("nite all")], guesses, 10)
    assert (suspect.occurrence.expression, suspect.doubt, suspect.rivals) == ("tmrw", 0.95, [])
