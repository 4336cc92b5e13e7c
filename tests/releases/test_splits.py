import random
from collections import Counter

import pytest

from annotator.releases.splits import SPLITS, Placement, Text, divide

LONG = "this sentence is long enough that its return is no accident"


def document(name, size, *more):
    return [Text("treebank", name, text.split()) for text in [*(f"{name} says {n}" for n in range(size)), *more]]


def documents(count, size=5):
    return [text for number in range(count) for text in document(f"doc{number}", size)]


def tweets(*texts):
    return [Text("tweets", None, text.split()) for text in texts]


def placed(texts, earlier=None):
    division = divide(texts, earlier.placement if earlier else Placement())
    return [SPLITS[index] for index in division.by_position], division


def by_document(texts, splits):
    found = {}
    for text, split in zip(texts, splits, strict=True):
        assert found.setdefault(text.document, split) == split
    return found


@pytest.mark.parametrize("texts", [documents(1000, 2), tweets(*(f"tweet number {n}" for n in range(1000)))])
def test_a_tenth_goes_to_dev_and_a_tenth_to_test(texts):
    counts = Counter(placed(texts)[0])
    assert [counts[split] / len(texts) for split in SPLITS] == pytest.approx([0.8, 0.1, 0.1], abs=0.025)


@pytest.mark.parametrize("count", range(3, 30, 2))
def test_a_few_documents_stay_whole_and_fill_every_split(count):
    splits = by_document(documents(count), placed(documents(count))[0])
    counts = Counter(splits.values())
    assert set(counts) == set(SPLITS)
    assert max(counts["dev"], counts["test"]) <= max(1, count / 5)


def test_the_largest_of_three_documents_is_for_training():
    texts = document("a", 30) + document("b", 200) + document("c", 25)
    assert by_document(texts, placed(texts)[0]) == {"a": "dev", "b": "train", "c": "test"}


@pytest.mark.parametrize("count", [1, 2])
def test_one_or_two_documents_are_cut_into_passages_for_good(count):
    splits, first = placed(documents(count, 100))
    assert (set(splits), first.cut_documents) == (set(SPLITS), count)
    assert all(len(set(splits[start : start + 10])) == 1 for start in range(0, len(splits), 10))
    assert placed(documents(40, 100), first)[0][: len(splits)] == splits


def test_one_sentence_is_for_training():
    assert placed(document("a", 1))[0] == ["train"]


@pytest.mark.parametrize("seed", range(5))
def test_nothing_moves_as_documents_come_go_and_return(seed):
    draw, earlier, known = random.Random(seed), None, {}
    pool = [document(f"d{n}", draw.randint(1, 9), *[f"{LONG} {draw.randrange(12)}"] * (n % 3)) for n in range(60)]
    for count in (8, 20, 12, 45, 60):
        texts = [text for each in draw.sample(pool, count) for text in each]
        splits, earlier = placed(texts, earlier)
        for name, split in by_document(texts, splits).items():
            assert known.setdefault(name, split) == split


def test_documents_that_share_text_share_a_split_but_a_short_phrase_binds_nothing():
    texts = []
    for n in range(50):
        texts += document(f"a{n}", 2, f"{LONG} {n}", "Thanks .") + document(f"b{n}", 2, f"{LONG.upper()} {n} !")
        texts += document(f"c{n}", 0, f"Great {n}") + document(f"d{n}", 0, f"Great {n}")
    splits, division = placed(texts)
    found = by_document(texts, splits)
    assert all(found[f"a{n}"] == found[f"b{n}"] and found[f"c{n}"] == found[f"d{n}"] for n in range(50))
    assert {found[f"a{n}"] for n in range(50)} == set(SPLITS)
    assert (division.shared_short, division.shared_telling) == (1, 0)


def test_a_newcomer_follows_its_twin_and_a_bridge_between_splits_is_counted():
    old = [text for name in "abc" for text in document(name, 3, f"{LONG} {name}")]
    splits, first = placed(old)
    name_of = {split: name for name, split in by_document(old, splits).items()}
    twin = document("twin", 50, f"{LONG} {name_of['test']}")
    splits, second = placed(old + twin, first)
    assert (splits[-1], second.shared_telling) == ("test", 0)
    bridge = document("bridge", 1, f"{LONG} {name_of['dev']}", f"{LONG} {name_of['train']}")
    assert placed(old + twin + bridge, second)[1].shared_telling == 1


def test_a_retweet_goes_with_its_tweet():
    texts = [f"so good {n} !" for n in range(100)]
    assert placed(tweets(*texts))[0] == placed(tweets(*(f"RT @kim : {t.upper()} http://t.co/x" for t in texts)))[0]


def test_a_tweets_split_is_the_same_in_every_version_of_goldsift():
    splits = placed(tweets(*(f"tweet {n}" for n in range(20))))[0]
    assert {n: split for n, split in enumerate(splits) if split != "train"} == {
        2: "test",
        5: "test",
        10: "test",
        17: "test",
        19: "test",
    }
