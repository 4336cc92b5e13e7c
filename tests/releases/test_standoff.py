import json
import re
import shutil

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from tests.support.releases import records, release, unzipped

DEMO = settings.FIXTURES / "demo"
TREEBANK = """\
# newdoc id = quokka
# sent_id = wombat
# speaker = numbat
1	Dingoes	dingo	NOUN	NNS	_	2	nsubj	_	_
2	muddle	muddle	VERB	VBP	_	0	root	_	_
3	through	through	ADP	RP	_	2	compound:prt	_	_
"""
TWEETS = [
    {"id_str": "1234567890123", "text": "kookaburras tmrw", "user": {"screen_name": "bilby"}},
    {"id_str": "echidna", "text": "platypus"},
    {"id_str": "1234567890124", "text": "wallaby"},
]


def apply(tmp_path, *words):
    call_command("apply_standoff", *words, "-o", tmp_path / "applied")
    return (tmp_path / "applied").read_bytes().decode()


def write_tweets(path, tweets):
    path.write_text("\n".join(map(json.dumps, tweets)))
    return path


@pytest.fixture
def made(project, tmp_path):
    project.load("lexicon", "muddle through\n")
    project.load("treebank", TREEBANK, "a.conllu")
    project.load("tweets", write_tweets(tmp_path / "b.jsonl", TWEETS))
    project.configure(words="kookaburras")
    admin = project.member("admin", "admin")
    span = {"tokens": [1], "tag": "ill-OOV", "normal": "tomorrow"}
    admin.answer(admin.lease("nonstandard")[0], [span], comment="about kookaburras")
    admin.put("/api/corpora/test/guidelines/entities/", {"markdown": "As in platypus."})
    return release(project, "v1")


def test_it_holds_no_word_of_the_sources_and_still_gives_them_all_back(made, tmp_path):
    words = "quokka wombat numbat dingo muddle through kookaburra tmrw tomorrow bilby echidna platypus wallaby"
    full, bare = unzipped(made.path), unzipped(made.standoff_path)
    assert set(re.findall(words.replace(" ", "|"), full["corpus.jsonl"])) == set(words.split()) - {"dingo"}
    assert re.findall(words.replace(" ", "|"), "".join(bare.values()).lower()) == []
    assert [line.get("tweet_id") for line in records(bare["standoff.jsonl"])][:3] == [None, "1234567890123", None]
    assert apply(tmp_path, made.standoff_path, tmp_path / "b.jsonl", tmp_path / "a.conllu") == full["corpus.jsonl"]


@pytest.mark.parametrize("name", ["train.jsonl", "dev.cupt", "test.conllu", "train.bio"])
def test_a_copy_gives_the_releases_own_files(demo, tmp_path, name):
    member = demo.member("ann")
    for item in member.lease("entities"):
        member.answer(item, [{"tokens": [0], "tag": "ENT"}])
    made, (split, format_name) = release(demo, "v1"), name.split(".")
    applied = apply(tmp_path, made.standoff_path, DEMO, "--split", split, "--format", format_name)
    assert applied == unzipped(made.path)[name] != ""


def test_identical_tweets_keep_their_own_labels_when_one_is_missing(project, tmp_path):
    tweets = [{"id": f"t{n}", "text": "go York", "tokens": ["go", "York"], "offsets": [[0, 2], [3, 7]]} for n in "01"]
    for tweet, tag in zip(tweets, ("place", "team"), strict=True):
        tweet |= {"spans": [{"layer": "entities", "tokens": [1], "tag": tag}], "undecided": []}
    project.load("tweets", write_tweets(tmp_path / "all.jsonl", tweets))
    copy = write_tweets(tmp_path / "mine.jsonl", tweets[1:])
    (record,) = records(apply(tmp_path, release(project, "v1").standoff_path, copy, "--partial"))
    assert (record["id"], record["spans"][0]["tag"]) == ("t1", "team")


def test_a_copy_that_differs_is_refused_with_the_places_unless_part_will_do(made, tmp_path, capsys):
    tweets = [TWEETS[0] | {"text": "emus tmrw"}, TWEETS[1], {"text": "one more"}]
    words = made.standoff_path, tmp_path / "a.conllu", write_tweets(tmp_path / "mine.jsonl", tweets)
    with pytest.raises(CommandError) as refusal:
        apply(tmp_path, *words)
    assert str(refusal.value).splitlines() == [
        "Your copy does not match 2 of the release's 4 sentences: 1 missing, and 1 with the same id but other tokens.",
        "  b.jsonl, sentence 1 (tweet 1234567890123): 1234567890123 in your mine.jsonl has other tokens: 'emus tmrw'",
        "  b.jsonl, sentence 3 (tweet 1234567890124): not in your copy",
        "Nothing was written. --partial writes the rest.",
    ]
    assert not (tmp_path / "applied").exists()
    assert [record["id"] for record in records(apply(tmp_path, *words, "--partial"))] == ["wombat", "echidna"]
    assert "Matched 2 sentences. Ignored 1 sentence" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("standoff.jsonl", '"tokens":[1]', '"tokens":[9]', "line 2: this is not as Goldsift wrote it"),
        ("standoff.jsonl", '"sealed":"', '"sealed":"AAAA', "line 1: this is not as"),
        ("standoff.jsonl", '{"source":1', "[", "line 2: this is not as"),
        ("card.json", '"sentences": 4', '"sentences": 5', "it has 4 lines"),
        ("card.json", '"standoff_version": 1', '"standoff_version": 2', "Upgrade"),
        ("card.json", '"scheme": "broad"', '"scheme": "odd"', "card.json: this is not as"),
    ],
)
def test_a_damaged_release_is_refused(made, tmp_path, file, old, new, message):
    shutil.unpack_archive(made.standoff_path, tmp_path / "unpacked")
    (path,) = (tmp_path / "unpacked").rglob(file)
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(CommandError, match=message):
        apply(tmp_path, path.parent, tmp_path / "a.conllu", tmp_path / "b.jsonl")
    assert not (tmp_path / "applied").exists()


def test_the_full_zip_is_not_taken_for_the_standoff_one(made, tmp_path):
    with pytest.raises(CommandError, match="no stand-off release"):
        apply(tmp_path, made.path, tmp_path / "a.conllu")
