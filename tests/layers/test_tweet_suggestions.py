import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.layers.entities.suggest import suggest as suggest_entities
from annotator.layers.nonstandard.dictionary import in_dictionary, is_word, word_classes
from annotator.layers.nonstandard.normalisers import NORMALISERS, normal_forms
from annotator.layers.nonstandard.slang import SLURS
from annotator.layers.nonstandard.suggest import suggest as suggest_words
from annotator.layers.settings import Settings
from annotator.text.sentence import Span
from tests.support.readers import seeded


def words(text, **settings):
    tokens = text.split()
    return {tokens[span.tokens[0]]: span.normal for span in suggest_words(tokens, Settings(**settings))}


def entities(text, **settings):
    tokens = text.split()
    return [" ".join(tokens[i] for i in span.tokens) for span in suggest_entities(tokens, Settings(**settings))]


def test_the_dictionary():
    standard = ["a", "I", "tries", "REWORKED", "unhappiest", "london", "don’t", "dog's", "dogs'", "well-known", "n't"]
    assert [word for word in standard if not in_dictionary(word)] == []
    assert [word for word in ["u", "ur", "im", "2mr", "tryed", "PS4", "Quorrow", "-", ""] if in_dictionary(word)] == []
    assert in_dictionary("Quorrow's", {"quorrow"})


def test_what_is_a_word():
    tokens = ["2mr", "goin'", "w/", "café", "@zz", "#a", "http://a.co", "😂", "42", "3rd", "8pm", ":D", "xD", "..."]
    assert list(filter(is_word, tokens)) == tokens[:4]


def test_word_classes_follow_the_marks_and_the_corpus_words():
    tokens, marked = ["go", "wit", "PS4", "Quorrow"], [Span((1,), "ill-OOV")]
    assert word_classes(tokens, marked, Settings(words=["QUORROW"])) == ["IV", "ill-OOV", "correct-OOV", "IV"]


@pytest.mark.parametrize(
    ("normaliser", "word", "normal"),
    [
        ("spelling", "beleive", "believe"),
        ("spelling", "house", "house"),
        ("sound", "fone", "phone"),
        ("sound", "2morow", "tomorrow"),
        ("abbreviation", "pple", "people"),
        ("convention", "Sooooo", "so"),
        ("convention", "goood", "good"),
        ("convention", "doesnt", "doesn't"),
        ("convention", "waitin", "waiting"),
        ("convention", "plzzz", "please"),
    ],
)
def test_the_best_candidate(normaliser, word, normal):
    assert NORMALISERS[normaliser](word)[0] == normal
    assert normal_forms(word)[0] == normal or word == normal


def test_no_slur_is_offered_as_a_normal_form():
    for slur in SLURS:
        for written in (slur[:-1], slur + slur[-1] * 2, slur.replace("er", "a")):
            assert SLURS.isdisjoint([*normal_forms(written), *words(written).values()]), written


def test_suggested_words():
    found = words("@zz cant beleive u sed the colour of Quorrow's PS4 is gr8 smll haha #sooo 42")
    assert found == {"cant": "can't", "beleive": "believe", "u": "you", "sed": "said", "gr8": "great", "smll": None}


def test_settings_steer_the_suggested_words():
    assert list(words("lol LOLLL u bruh")) == ["lol", "LOLLL", "u", "bruh"]
    assert list(words("lol LOLLL u bruh", slang_is_nonstandard=False, words=["Bruh"])) == ["u"]
    assert words("ty thanku", slang_is_nonstandard=False) == {"thanku": "thank you"}


def test_suggested_entities():
    assert entities("Just met Orla Pimbleton in london and Paris on Monday . Great day OMG") == [
        "Orla Pimbleton",
        "Paris",
    ]
    assert entities("The Velvet Turnip is SO GOOD and I went") == ["Velvet Turnip"]
    assert entities("We Are All Going To Quorrow Today") == ["Quorrow"]


def test_settings_steer_the_suggested_entities():
    text = "@zz is #1 in #Quorrow @ last"
    assert entities(text) == []
    assert entities(text, mentions_are_entities=True) == ["@zz"]
    assert entities(text, hashtags_are_entities=True) == ["#Quorrow"]
    assert suggest_entities(["in", "Paris"], Settings()) == [Span((1,), "ENT")]
    assert suggest_entities(["in", "Paris"], Settings(entity_types=["place", "drug"])) == [Span((1,), "place")]
    assert suggest_entities(["met", "Quorrow"], Settings(entity_types=["LOC", "PER"])) == [Span((1,), "PER")]


@seeded
@given(st.lists(st.text("aAoO1'@#-sn", min_size=1) | st.text(min_size=1), max_size=8))
def test_any_tokens_get_well_formed_suggestions(tokens):
    for suggest in (suggest_words, suggest_entities):
        marked = [index for span in suggest(tokens, Settings(mentions_are_entities=True)) for index in span.tokens]
        assert marked == sorted(set(marked) & set(range(len(tokens))))
    for token in [*tokens, ""]:
        forms = normal_forms(token, 5)
        assert len(set(forms)) == len(forms) <= 5 and token.lower() not in forms


def test_the_web_process_imports_nothing_heavy_for_them():
    script = """
import sys
from annotator.formats.tweets import tweet
from annotator.layers.entities import suggest as entities
from annotator.layers.nonstandard import suggest as words
from annotator.layers.settings import Settings
for layer in (entities, words):
    assert layer.suggest(tweet("beleive in Quorrow!", "t").tokens, Settings())
print(sorted({"nltk", "numpy", "scipy", "sklearn", "wordfreq"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
