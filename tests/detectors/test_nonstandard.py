from functools import cache
from itertools import product

import numpy as np
import pytest

from annotator.errors import GoldsiftError
from annotator.layers.nonstandard import TAG
from annotator.layers.nonstandard.dictionary import WORD_CLASSES
from annotator.layers.nonstandard.normalisers import NORMALISERS
from annotator.layers.settings import Settings
from annotator.text.sentence import NONSTANDARD, Sentence, Span
from ml.detectors.base import Context, Example
from ml.detectors.catalogue import DETECTORS, detector_class, load_detector, save_detector
from ml.detectors.nonstandard.common import marks
from ml.detectors.nonstandard.kin import Kin
from ml.detectors.nonstandard.paper_features import letter_log_probability, paper_features
from ml.detectors.nonstandard.tweets import Tweets

ALL = list(DETECTORS[NONSTANDARD])
LEARNERS = [name for name in ALL if name != "dictionary"]


def example(text):
    """A marked word is written "word>normal", with "_" for a space."""
    cells = [word.partition(">") for word in text.split()]
    spans = [Span((i,), TAG, normal.replace("_", " ")) for i, (_, marked, normal) in enumerate(cells) if marked]
    return Example(Sentence(text, text, text, [cell[0] for cell in cells], []), spans)


TWEETS = [
    example(text)
    for text in (
        "see u>you at the Zorblat gig 2moro>tomorrow",
        "lol>laughing_out_loud that was sooo>so good",
        "@ann are u>you goin>going to play PS4 ?",
        "I dont>don't like Mondays lol>laughing_out_loud",
        "my fam>folks and I are watchin>watching Zorblat",
        "pls>please send the screen>screenshot shot> http://t.co/x",
        "the PS4 is on sale at Kwikmart #deal",
        "u>you know it lol>laughing_out_loud",
        "we met Zorblat at Kwikmart :)",
        "love my fam>folks sooo>so much",
    )
]


def train(name, tweets=TWEETS, **settings):
    return detector_class(NONSTANDARD, name).train(tweets, Context(Settings(**settings)))


@cache
def trained(name):
    return train(name, TWEETS * 4)


def predict(detector, text):
    return detector.predict([example(text).sentence])[0]


def found(detector, text):
    return {text.split()[span.tokens[0]]: span.normal for span in predict(detector, text).spans}


@pytest.mark.parametrize("name", LEARNERS)
def test_learns_which_unknown_words_to_mark(name):
    assert found(trained(name), "@bo will u see Zorblat with my fam ?") == {"u": "you", "fam": "folks"}


def test_the_dictionary_marks_every_unknown_word_and_needs_no_labels():
    assert list(found(train("dictionary", []), "@bo u saw Zorblat 2 times :) #wow")) == ["u", "Zorblat"]


def test_ten_tweets_are_enough_for_new_words():
    assert found(train("default"), "she didnt like singin with Quorvath , it was goooood") == {
        "didnt": "didn't",
        "singin": "singing",
        "goooood": "good",
    }


def test_labels_overrule_the_dictionary_both_ways():
    detector = train("default", TWEETS + [example("come wit>with me tho")] * 3)
    assert found(detector, "stay wit her tho") == {"wit": "with"}


def test_a_merge_does_not_teach_a_normal_form():
    assert trained("default").conventions.normal("screen") != "screenshot"


@pytest.mark.parametrize("name", ALL)
def test_settings_overrule_labels(name):
    text = "lol u know my fam"
    assert list(found(trained(name), text)) == ["lol", "u", "fam"]
    detector = train(name, TWEETS * 4, slang_is_nonstandard=False, words=["Fam"])
    assert list(found(detector, text + " lmaooo")) == ["u"]
    assert predict(detector, "lol FAM fam's").risk == 0


def test_risk_is_higher_where_the_evidence_is_mixed():
    detector = train("default", TWEETS * 2 + [example("hi brah>brother"), example("hi brah")] * 2)
    mixed, sure, plain = (predict(detector, text).risk for text in ("hi brah", "hi u", "hi there"))
    assert 0.6 > mixed > 0.3 > sure > plain


@pytest.mark.parametrize("name", ALL)
def test_saving_and_batching_change_nothing(name, tmp_path):
    texts = ["", "u r sooo l8 , Zorblat", "😀 ½ ’ naïve İ \0 2", "ab" * 5000, "", "lol"]
    sentences = [example(text).sentence for text in texts]
    detector = trained(name)
    save_detector(detector, tmp_path)
    together = detector.predict(sentences)
    assert load_detector(tmp_path).predict(sentences) == together
    assert together[1].spans and all(0.5 < span.probability <= 1 for span in together[1].spans)
    assert [predict(detector, text).risk for text in texts] == pytest.approx([p.risk for p in together], abs=1e-5)
    assert detector.predict([]) == []


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize(
    ("tweets", "message"),
    [
        ([], "Too few labels"),
        (TWEETS[:4], "at least 5 labelled tweets and has 4"),
        ([Example(tweet.sentence, tweet.spans, complete=False) for tweet in TWEETS], "Too few labels"),
        ([Example(tweet.sentence, []) for tweet in TWEETS], "one class only.* is non-standard"),
        ([example("u>you r>are")] * 9, "one class only.* is standard"),
    ],
)
def test_labels_that_cannot_train_get_a_plain_message(name, tweets, message):
    with pytest.raises(GoldsiftError, match=message):
        train(name, tweets)


def test_the_normalisers_fill_what_the_labels_leave_blank():
    blank = [Example(tweet.sentence, [span._replace(normal=None) for span in tweet.spans]) for tweet in TWEETS]
    assert found(train("default", blank), "are u goin") == {"u": "you", "goin": "going"}


def test_the_default_trains_on_the_least_that_it_accepts():
    assert found(train("default", [example("u>you")] + [example("the")] * 4), "the u") == {"u": "you"}


def test_the_papers_features():
    features = dict(feature.split("=") for feature in paper_features("Goooood"))
    assert [features[str(number)] for number in range(2, 10)] == ["goooood", "True", "7", "1", "2", "5", "1", "True"]
    assert [features[f"{number} convention"] for number in (11, 13, 15, 16)] == ["True", "False", "2", "2"]
    assert int(features["14"]) >= 3
    assert {f"12 {name}" for name in NORMALISERS} | {"10"} <= set(features)
    assert "13 spelling=True" in paper_features("good")
    assert letter_log_probability("blanting") > letter_log_probability("xqzbk")


@pytest.mark.parametrize("tweets", [TWEETS, [example("see u>you later")] * 5], ids=["three classes", "two"])
def test_three_way_scores_give_its_probabilities(tweets):
    detector, sentence = train("three-way", tweets), example("u like Zorblat").sentence
    states, transitions = detector.state_scores(sentence.tokens), detector.transitions
    paths = np.array(list(product(range(3), repeat=3)))
    weights = np.exp(states[range(3), paths].sum(axis=1) + transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1))
    expected = weights @ (paths == WORD_CLASSES.index(TAG)) / weights.sum()
    assert next(detector.probabilities([sentence])) == pytest.approx(expected, abs=1e-4)


def test_a_word_takes_evidence_from_its_relatives_and_none_from_its_own_labels():
    def evidence(word, *labelled):
        examples = list(map(example, labelled))
        marked = np.array([mark for each in examples for mark in marks(each)], int)
        kin = Kin.learn(Tweets([each.sentence for each in examples]), marked)
        return kin.evidence(Tweets([example(word).sentence]))[0]

    assert (evidence("yesss", "yesss>yes yess") == evidence("yesss", "yesss yess")).all()
    assert (evidence("yesss", "yess>yes") - evidence("yesss", "yess")).max() == pytest.approx(0.5)
    assert (evidence("yesss", "nooo>no") == evidence("yesss", "nooo")).all()
