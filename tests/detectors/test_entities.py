from dataclasses import replace
from functools import cache

import pytest

from annotator.errors import GoldsiftError
from annotator.layers.settings import Settings
from annotator.text.sentence import ENTITIES, NONSTANDARD, Span
from ml.detectors.base import Context, Example
from ml.detectors.catalogue import detector_class, load_detector, save_detector
from ml.detectors.entities.default import DefaultEntities
from ml.detectors.entities.pipeline import Columns, unseen_predictions
from ml.detectors.evaluation import score_on
from ml.detectors.nonstandard.dictionary import DictionaryWords
from tests.detectors.entity_tweets import TEST_NAMES, marked, sentence, tweets

every_detector = pytest.mark.parametrize("name", ["basic", "pipeline", "joint", "default"])
UNSEEN = tweets(28, TEST_NAMES)


def with_nonstandard(example, *words):
    tokens = example.sentence.tokens
    return Example(example.sentence, [Span((i,), "ill-OOV") for i, token in enumerate(tokens) if token in words])


@cache
def trained(name):
    words = [with_nonstandard(tweet, "gr8", "u", "sooo", "2day") for tweet in tweets(14)]
    nonstandard = detector_class(NONSTANDARD, "three-way").train(words, Context())
    return detector_class(ENTITIES, name).train(tweets(42), Context(nonstandard=nonstandard))


@every_detector
def test_finds_and_types_new_names(name):
    assert score_on(trained(name), UNSEEN, typed=True).counts.f > 0.85


@every_detector
def test_a_saved_detector_predicts_the_same(name, tmp_path):
    sentences = [tweet.sentence for tweet in UNSEEN]
    save_detector(trained(name), tmp_path)
    assert load_detector(tmp_path).predict(sentences) == trained(name).predict(sentences)


@every_detector
def test_odd_tweets_get_well_formed_spans(name):
    odd = [sentence(text) for text in ["", "London", "@", "# 😀 \u200d", "with John Smith " * 300, "A" * 5000]]
    predictions = trained(name).predict(odd)
    assert len(predictions) == len(odd) and predictions[0].spans == [] and trained(name).predict([]) == []
    for tweet, prediction in zip(odd, predictions, strict=True):
        covered = [index for span in prediction.spans for index in span.tokens]
        assert covered == sorted(set(covered) & set(range(len(tweet.tokens))))
        assert all(0 < span.probability <= 1 for span in prediction.spans)
        assert prediction.risk >= sum(1 - span.probability for span in prediction.spans) - 1e-9


@every_detector
def test_labels_that_cannot_train_are_explained(name):
    train = detector_class(ENTITIES, name).train
    with pytest.raises(GoldsiftError, match="at least 5 labelled tweets and has 3"):
        train(tweets(3) + [replace(tweet, complete=False) for tweet in tweets(9)], Context())
    with pytest.raises(GoldsiftError, match=r"one class only.*no entity"):
        train([replace(tweet, spans=[]) for tweet in tweets(9)], Context())


@every_detector
def test_one_word_entities_alone_can_train(name):
    examples = tweets(14, {"person": ["Sarah", "Kevin"], "place": ["Texas", "Berlin"]}, typed=False)
    assert marked(detector_class(ENTITIES, name).train(examples, Context()), "flying to Texas soon") == ["Texas"]


def test_the_default_learns_from_ten_untyped_tweets():
    result = score_on(DefaultEntities.train(tweets(10, typed=False), Context()), UNSEEN)
    assert result.counts.f > 0.7
    assert {span.tag for prediction in result.predictions for span in prediction.spans} == {"ENT"}


def test_labels_overrule_what_casing_suggests():
    teas = [Example(sentence(f"{start} tea now"), [Span((1,), "ENT")]) for start in ["more", "drink", "want", "no"]]
    detector = DefaultEntities.train([replace(tweet, spans=[]) for tweet in tweets(10)] + teas, Context())
    assert marked(detector, "I think Sarah is making tea") == ["tea"]


def test_risk_is_higher_where_a_name_is_in_doubt():
    sure, unsure = trained("default").predict([sentence("so bored today"), sentence("so bored of Zorblat today")])
    assert sure.risk < 0.1 < unsure.risk


@pytest.mark.parametrize(
    ("settings", "labelled", "expected"),
    [
        (Settings(), None, []),
        (Settings(mentions_are_entities=True), None, ["@kim"]),
        (Settings(hashtags_are_entities=True), None, ["#Chicago"]),
        (Settings(mentions_are_entities=True, hashtags_are_entities=True), False, []),
        (Settings(), True, ["@kim", "#Chicago"]),
    ],
)
def test_settings_decide_mentions_and_hashtags_only_where_labels_are_silent(settings, labelled, expected):
    spans = [Span((2,), "ENT"), Span((6,), "ENT")] if labelled else []
    places = [] if labelled is None else ["Paris", "Ohio", "Rome", "Boston", "Spain"]
    more = [Example(sentence(f"I think @fan{place} is moving to #{place} #sad"), spans) for place in places]
    detector = DefaultEntities.train(tweets(10, typed=False) + more, Context(settings))
    assert marked(detector, "I think @kim is moving to #Chicago #sad") == expected


def test_the_pipeline_has_the_papers_features():
    tweet, dictionary = sentence("c u in Paris"), DictionaryWords.train([], Context())
    features = Columns(tweet.tokens, dictionary.predict([tweet])[0], dictionary).features()[2]
    assert len(set(features)) == 4 * 9 + 1 + 7  # nine n-grams of W, P, D and L; capitals; conjunctions
    assert {"W3@-3=<>|c|u", "W2@1=paris|<>", "C3@-1=l|l|C", "L2@-1=ill-OOV|IV", "WPDL=in|IN|IV|IV"} <= set(features)


def test_the_pipeline_never_reads_a_prediction_by_a_detector_that_saw_the_tweet():
    examples = [with_nonstandard(tweet, "gr8", "u", "sooo", "2day") for tweet in tweets(28)]
    examples += [with_nonstandard(Example(sentence("wit " * 6), []), "wit")]  # only this tweet says so
    sentences = [replace(example.sentence, labels={NONSTANDARD: example.spans}) for example in examples]
    own = detector_class(NONSTANDARD, "three-way").train(examples, Context())
    detector, predictions = unseen_predictions(sentences, Context(nonstandard=own))
    assert len(detector.predict(sentences)[-1].spans) == 6
    assert predictions[-1].spans == []
    assert isinstance(unseen_predictions(sentences[:3], Context(nonstandard=own))[0], DictionaryWords)
