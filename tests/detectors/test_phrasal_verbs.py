from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.errors import GoldsiftError
from annotator.formats.files import input_files
from annotator.formats.treebanks import read_treebank
from annotator.layers.phrasal_verbs.lexicon import Lexicon
from annotator.layers.phrasal_verbs.matching import describe, find_matches
from annotator.layers.settings import Settings
from annotator.text.sentence import PHRASAL_VERBS, Sentence, Span
from ml.detectors.base import Context
from ml.detectors.catalogue import detector_class, load_detector, save_detector
from ml.detectors.phrasal_verbs.default import winners
from ml.detectors.phrasal_verbs.instances import TAGS, read
from ml.detectors.phrasal_verbs.lessons import RULE_SENTENCES, lessons
from ml.detectors.phrasal_verbs.svm import paper_features
from ml.detectors.phrasal_verbs.tagger import decode, encode
from tests.detectors import verb_sentences as verbs
from tests.detectors.verb_sentences import GOLD, LEXICON, annotated, answer, sentence, triaged

NAMES = ["gap", "tagger", "svm", "default"]
CASES = Path(__file__).parents[1] / "cases"


def train(examples, name="default", lexicon=LEXICON, **chosen):
    return detector_class(PHRASAL_VERBS, name).train(examples, Context(Settings(**chosen), lexicon))


@cache
def trained(name="default"):
    return train(annotated(8), name, scheme="parseme")


def found(detector, one):
    return [span._replace(probability=None) for span in detector.predict([one])[0].spans]


def raw(text):
    return Sentence("raw", "raw", text, text.split(), [])


@pytest.mark.parametrize("name", ["tagger", "svm", "default"])
def test_learns_spans_tags_and_phrases(name):
    assert {template: found(trained(name), sentence(template)) for template in GOLD} == GOLD


@pytest.mark.parametrize("name", NAMES)
def test_saving_changes_no_prediction(name, tmp_path):
    sentences = [*map(sentence, GOLD), raw("She picked it up"), raw("")]
    save_detector(trained(name), tmp_path)
    assert load_detector(tmp_path).predict(sentences) == trained(name).predict(sentences)


def test_the_saved_default_includes_boosted_trees():
    assert all(classifier.trees for classifier in trained().classifiers.values())


@pytest.mark.parametrize("name", NAMES)
def test_every_instance_of_every_format_gets_a_probability(name):
    cases = [path for path in sorted(CASES.glob("tb*")) if path.name[:4] not in ("tb12", "tb13")]
    sentences = [*(one for file in input_files(cases) for one in read_treebank(file)), *map(sentence, GOLD)]
    for one, prediction in zip(sentences, trained(name).predict(sentences), strict=True):
        assert {match.tokens for match in find_matches(one, Lexicon(LEXICON))} <= prediction.scores.keys()
        assert all(0 <= probability <= 1 for probability in prediction.scores.values())
        assert all(span.probability == prediction.scores[span.tokens] for span in prediction.spans)


@pytest.mark.parametrize("name", NAMES)
def test_too_few_labels_or_one_class_is_explained(name):
    with pytest.raises(GoldsiftError, match="Too few labels"):
        train([], name)
    with pytest.raises(GoldsiftError, match=r"Too few labels.* has 8"):
        train(annotated(1, [verbs.SPLIT, verbs.GO_TO]), name)
    with pytest.raises(GoldsiftError, match=r"one class only.* is a phrasal verb"):
        train(annotated(3, [verbs.SPLIT]), name)
    with pytest.raises(GoldsiftError, match=r"one class only.* is rejected"):
        train(annotated(3, [verbs.GO_TO]), name)


@pytest.mark.parametrize("name", NAMES)
def test_rule_labels_alone_can_train(name):
    detector = train(triaged(), name)
    assert found(detector, sentence(verbs.JOINED)) == [Span((1, 2), "PV", phrase="give up")]
    assert found(detector, sentence(verbs.ELSEWHERE)) == []


def test_the_gap_baseline_follows_separability():
    gapped = sentence("We/PRP/2/nsubj pick/VBP/0/root it/PRP/2/dobj up/RP/2/prt")
    assert [span.tokens for span in found(trained("gap"), gapped)] == [(1, 3)]
    assert found(trained("gap"), sentence(verbs.SPLIT)) == []
    assert found(train(annotated(), "gap", LEXICON | {"pick up": False}), gapped) == []


def test_the_svm_has_the_papers_features():
    (split,) = trained("svm").instances(sentence(verbs.SPLIT))
    assert paper_features(split) == [
        "v.p pick RP",
        "w.p up/RP",
        "v.w pick up",
        "l=0 False",
        "l/3 0",
        "gap DT",
        "gap NN",
    ]
    longer = trained("svm").instances(sentence(verbs.PUT_UP_WITH))[-1]
    assert paper_features(longer) == ["v.p put RP IN", "w.p up/RP with/IN", "v.w put up with", "l=0 True", "l/3 0"]


def test_gappy_tags():
    assert encode(8, [(2, 3), (0, 5, 6), (5, 7)]) == "BobioIIO"
    assert decode("BobioIIO") == [(0, 5, 6), (2, 3)]
    assert decode("IBOBoOib") == []


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.frozensets(st.integers(0, 9), min_size=2, max_size=3).map(lambda s: tuple(sorted(s))), max_size=4))
def test_tags_never_invent_a_span(spans):
    decoded = decode(encode(10, spans))
    assert set(decoded) <= set(spans) and bool(decoded) == bool(spans)


def test_the_default_works_without_trees_or_tags():
    for template, spans in GOLD.items():
        tagged = read(sentence(template), TAGS, Lexicon()).sentence
        assert found(trained(), tagged) == found(trained(), replace(tagged, syntax=None)) == spans
    assert found(trained(), raw("She picked the kettle up")) == GOLD[verbs.SPLIT]


def test_the_default_trains_without_trees():
    detector = train([replace(one, sentence=replace(one.sentence, syntax=None)) for one in annotated()])
    assert found(detector, sentence(verbs.SPLIT)) == [Span((1, 4), "PV", phrase="pick up")]


def test_the_default_proposes_a_particle_pair_that_the_lexicon_lacks():
    unlisted = sentence(verbs.JOINED.replace("give", "boil"))
    assert [span.phrase for span in found(trained(), unlisted)] == ["boil up"]


def test_verbs_seen_in_training_join_the_lexicon():
    detector = train(annotated(), lexicon={"go to": None})
    assert [span.phrase for span in found(detector, sentence(verbs.PUT_UP_WITH))] == ["put up with"]


def test_a_few_answers_decide_a_row_that_rules_leave_open():
    back, over = sentence(verbs.COME_BACK), sentence(verbs.COME_OVER)
    assert 0.2 < train(triaged()).predict([over])[0].scores[1, 2] < 0.4
    for liked, disliked in ((verbs.COME_OVER, verbs.COME_BACK), (verbs.COME_BACK, verbs.COME_OVER)):
        answers = [answer(template, template == liked, noun) for template in (liked, disliked) for noun in "xyz"]
        detector = train(triaged() + answers)
        assert [bool(found(detector, one)) for one in (back, over)] == [
            liked == verbs.COME_BACK,
            liked == verbs.COME_OVER,
        ]


def test_one_answer_outweighs_any_number_of_rule_labels():
    assert found(train(triaged(12)), sentence(verbs.GO_TO))
    detector = train([*triaged(12), answer(verbs.GO_TO, False, "x")])
    assert not found(detector, sentence(verbs.GO_TO))
    assert found(detector, sentence(verbs.LOOK_AT))


def test_rule_labels_are_sampled_and_answers_are_not():
    answers = [answer(verbs.COME_BACK, True, "x")]
    taught = lessons(triaged(1, [verbs.SPLIT]) * RULE_SENTENCES + answers, Lexicon(LEXICON))
    assert len(taught) == RULE_SENTENCES + 1 and taught[0].sentence is answers[0].sentence


def test_a_particle_serves_one_verb_but_a_verb_may_take_two():
    one = raw("We check in and out")
    scored = [(describe(one, tokens), p) for tokens, p in {(1, 2): 0.9, (1, 4): 0.6, (1, 2, 4): 0.7}.items()]
    assert [match.tokens for match, _ in winners(scored)] == [(1, 2), (1, 4)]


def test_the_encoder_learns_and_survives_saving(tmp_path):
    pytest.importorskip("torch")
    detector = train(annotated(1), "encoder", scheme="parseme", encoder="sentence-transformers/all-MiniLM-L6-v2")
    sentences = [*map(sentence, GOLD), raw("Nothing here")]
    assert [found(detector, one) for one in sentences] == [*GOLD.values(), []]
    assert detector.classifiers["tree"].weights[-257:-1].any()
    save_detector(detector, tmp_path)
    assert load_detector(tmp_path).predict(sentences) == detector.predict(sentences)
