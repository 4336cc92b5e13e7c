import csv
import json
from collections import Counter
from pathlib import Path

import pytest

from annotator.formats.files import input_files
from annotator.formats.treebanks import read_treebank
from annotator.layers.phrasal_verbs.lexicon import Lexicon, parse_phrase
from annotator.layers.phrasal_verbs.matching import find_matches
from annotator.layers.phrasal_verbs.rules import ACCEPT, ROWS, questions
from annotator.text.tokeniser import tokenise

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def entries():
    return list(csv.DictReader((FIXTURES / "lexicon.csv").read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def matches(entries):
    """Each demo sentence's text, with its instances."""
    lexicon = Lexicon(entry["phrase"] for entry in entries)
    (file,) = input_files([FIXTURES / "demo/treebank.conllu"])
    return {sentence.text: find_matches(sentence, lexicon) for sentence in read_treebank(file)}


@pytest.fixture(scope="module")
def tweets():
    return [json.loads(line) for line in (FIXTURES / "demo/tweets.jsonl").read_bytes().splitlines()]


def test_lexicon_is_large_and_each_entry_is_a_distinct_verb_plus_particles(entries):
    phrases = [entry["phrase"] for entry in entries]
    assert len(set(phrases)) == len(phrases) >= 1600
    assert [parse_phrase(phrase) for phrase in phrases] == phrases
    assert {entry["separable"] for entry in entries} == {"yes", "no"}


@pytest.mark.parametrize(
    ("phrase", "separable"), [("bring up", "yes"), ("go over", "no"), ("catch up with", "no"), ("rely on", "no")]
)
def test_lexicon_has_each_kind_of_verb(entries, phrase, separable):
    assert {"phrase": phrase, "separable": separable} in entries


def test_every_rule_row_occurs_at_least_twice(matches):
    rows = Counter(match.rule for found in matches.values() for match in found)
    assert [row for row in ROWS if rows[row] < 2] == []


@pytest.mark.parametrize(
    ("text", "phrase", "row"),
    [
        ("We bring our computers up.", "bring up", 1),
        ("She goes over the question.", "go over", 3),
        ("Someone goes over there.", "go over", 8),
    ],
)
def test_the_papers_examples_get_the_papers_verdicts(matches, text, phrase, row):
    assert [(match.phrase, match.rule) for match in matches[text]] == [(phrase, row)]


def test_treebank_leaves_questions_and_conflicts_for_people(matches):
    asked = []
    for found in matches.values():
        named = {match.tokens: (match.phrase, ROWS[match.rule].verdict) for match in found}
        verdicts = {tokens: verdict for tokens, (_, verdict) in named.items()}
        asked += [{named[tokens] for tokens in group} for group in questions(verdicts)]
    assert len(asked) >= 30
    assert asked.count({("catch up", ACCEPT), ("catch up with", ACCEPT)}) >= 2


def test_tweet_offsets_are_the_tokenisers_and_give_the_tokens(tweets):
    assert len({tweet["id"] for tweet in tweets}) == len(tweets) == 170
    for tweet in tweets:
        assert [tuple(pair) for pair in tweet["offsets"]] == tokenise(tweet["text"])
        assert [tweet["text"][start:end] for start, end in tweet["offsets"]] == tweet["tokens"]


def test_tweets_are_either_model_labelled_or_open(tweets):
    states = Counter((tweet["meta"].get("labels"), *tweet["undecided"]) for tweet in tweets)
    assert states == {("model-labelled",): 120, (None, "nonstandard", "entities"): 50}
    assert not any(tweet["spans"] for tweet in tweets if tweet["undecided"])


def test_tweet_spans_cover_words_and_normal_forms_change_them(tweets):
    tags = set()
    for tweet in tweets:
        for span in tweet["spans"]:
            words = " ".join(tweet["tokens"][index] for index in span["tokens"])
            assert words[0].isalnum()
            assert span["layer"] == "entities" or span["normal"].lower() != words.lower()
            tags.add(span["tag"])
    assert tags == {"ill-OOV", "person", "location", "organisation", "product"}
