import csv
import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.errors import GoldsiftError, InputError
from annotator.formats.files import input_files
from annotator.formats.tweets import TWEET_FORMATS, read_tweets, tweet
from annotator.text.sentence import ENTITIES, NONSTANDARD, Span
from tests.support.readers import case_file, cases, damaged, file_of, seeded, workbook

A, B = "1500000000000000001", "1500000000000000002"


def read(content, name="sample.txt", **options):
    return list(read_tweets(file_of(content, name), **options))


def texts(content, name="sample.txt", **options):
    return [found.text for found in read(content, name, **options)]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("case", cases("tweets"), ids=lambda case: case["file"])
def test_samples_are_read_with_or_without_their_names(case, named):
    file = case_file(case) if named else file_of(case_file(case).open().read(), "sample")
    if "refused" in case:
        with pytest.raises(InputError, match=f"line {case['refused']['line']}:"):
            list(read_tweets(file))
        return
    tweets = list(read_tweets(file))
    found = {
        "texts": [each.text for each in tweets],
        "ids": [each.id for each in tweets if each.has_own_id],
        "sentences": [each.tokens for each in tweets],
        "entities": [
            [at, span.tokens[0], span.tokens[-1], span.tag]
            for at, each in enumerate(tweets)
            for span in each.labels.get(ENTITIES, [])
        ],
    }
    assert found == found | {"ids": []} | {key: case[key] for key in found if key in case}
    assert all(each.id and each.document for each in tweets)
    assert all(each.tokens == [each.text[start:end] for start, end in each.offsets] for each in tweets)


@pytest.mark.parametrize("name", ["sample.csv", "sample.txt"])
@pytest.mark.parametrize(
    "content",
    [
        f'id,text\n{A},"ok, fine"\n{B},c u\n',
        f"\ufeffID;Text\r\n{A};ok, fine\r\n;\r\n\r\n{B};c u",
        f'Tweets\n\nTweet ID,TweetText,\n{A},"ok, fine",\n{B},c u,\n',
        f'"My tweets, March, 2024\nid,full_text,text\n{A},"ok, fine",cut\n{B},c u,cut\n',
        f"sep=|\ncontent|status_id\nok, fine|x{A}\nc u|'{B}\n",
        f' id , text \n {A} , "ok, fine" \n {B} , c u \n',
        f'id\ttext\n{A}\t"ok, fine"\n{B}\tc u\n',
        f'id,text\n{A},"ok, fine"\n\ufeffid,text\n{B},c u\n',
        f"{A}\tok, fine\n{B}\tc u\n",
        workbook([["Tweets"], [], ["id", "text"], [A, "ok, fine"], [B, "c u"]], [["a note"]]),
        workbook([["a note"]], [["id", "text"], [A, "ok, fine"]], [["text", "id"], ["c u", B]]),
    ],
    ids=range(11),
)
def test_tables_as_people_save_them(content, name):
    assert [(each.id, each.text) for each in read(content, name)] == [(A, "ok, fine"), (B, "c u")]


@pytest.mark.parametrize(
    "tweets",
    [
        ["hey, text, me", "ok, fine"],
        ["on to plan B"],
        ["check ur e-mail", "did a u-turn"],
        ['"no way', "[sigh] so", "a\tb"],
        ["{hugs} all", "text"],
        ["#text", "u there"],
    ],
)
def test_a_list_of_tweets_is_no_other_format(tweets):
    assert texts("\n".join(tweets)) == tweets


def test_one_column_keeps_its_commas_and_quoted_line_breaks():
    assert texts('text\nok, fine\n"a\nb"\ntext\n', "a.csv") == ["ok, fine", "a\nb", "text"]


def test_tab_separated_quotes_are_text_unless_a_writer_needed_them():
    assert texts('id\ttext\n1\t"so\n2\tsix foot 2"\n') == ['"so', 'six foot 2"']
    assert texts('id\ttext\n1\t"so true"\n') == ['"so true"']
    assert texts('id\ttext\n1\t"""so"" true"\n2\t"a\nb"\n') == ['"so" true', "a\nb"]


def test_the_text_column_can_be_named_or_numbered():
    assert texts("nr,Nachricht,kind\n1,hi there,tweet\n", "a.csv", text_column="nachricht") == ["hi there"]
    assert texts("0,zz_mop,hi there\n4,zz_lark,c u\n", "a.csv", text_column="3") == ["hi there", "c u"]
    assert texts(lines({"said": "hi", "text": "no"}), text_column="said") == ["hi"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("nr,Nachricht,kind\n1,hi,tweet\n", "a.csv", "line 1: no column .*'Nachricht'.*--text-column"),
        ("id,text\n1,hi\n2,ok, fine\n", "a.csv", "line 3: expected 2 cells but the row has 3"),
        ('id,text,date\n1,"a\nb",x\n2,cut sho', "a.csv", "line 4: expected 3 cells"),
        ('id,text\n1,"a" b\n', "a.csv", "line 2: .*after its closing quote"),
        ("id,text\n1,\n", "a.csv", "holds no tweets"),
        ("", "a.json", "holds no tweets"),
        ("ok\n" + "a " * 2001, "a.txt", "line 2: .*2,000 tokens"),
        (b"ok\ncaf\xe9", "a.txt", "line 2: .*--encoding"),
        ('{"text": "a"}\n{"text":\n{"text": "c"}\n{"text": "d"}', "a", "line 2: this is not valid JSON"),
        ('[\n {\n  "text": "a",\n  "id": oops\n }\n]', "a", "line 4: this is not valid JSON"),
        ('[{"text": "a"},\n{"text": "b"}', "a", "line 2: .*cut short"),
        ('{"text": "a"}\n{"said": "b"}', "a", "line 2: .*no text field.*'said'"),
        ('{"text": ' + "[" * 100_000, "a", "nested too deeply"),
        ("<?xml version='1.0'?><a/>", "a", "XML"),
        (b"PK\x03\x04 damaged", "a.xlsx", "not a workbook"),
        (workbook([["text"], {"XFD": "far"}], first_row=1_000_000), "a.xlsx", "stray cells"),
    ],
    ids=range(16),
)
def test_faults_are_named(content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(GoldsiftError, match=r"'docx'.*text, csv"):
        read("hi", format="docx")


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,a\n2,b\n",
        "id,text\n1500000000000010000,a\n1500000000000010000,b\n",
        "id,text\nNA,a\nNA,b\n",
        workbook([["id", "text"], [int(A), "a"], [int(B), "b"]]),
        lines({"id": 1100000000000000000, "text": "a"}, {"id": 2, "text": "b"}),
    ],
    ids=range(5),
)
def test_row_numbers_and_rounded_ids_never_make_a_tweet_a_repeat(content):
    assert [each.has_own_id for each in read(content)] == [False, False]


def test_author_and_date_are_kept():
    page = {
        "data": [{"id": A, "text": "hi", "author_id": "9", "created_at": "2021"}],
        "includes": {"users": [{"id": "9", "username": "zz_mop"}]},
    }
    old = {"id": int(A), "text": "hi", "user": {"screen_name": "zz_mop"}, "created_at": "2021"}
    for content in (lines(page), lines(old), f"id,Date,User Name,text\n{A},2021,zz_mop,hi"):
        [found] = read(content)
        assert (found.id, found.has_own_id, found.meta) == (A, True, {"author": "zz_mop", "date": "2021"})


def test_a_v2_retweet_has_its_own_id_and_its_originals_text():
    original = {"id": B, "text": "cut…", "note_tweet": {"text": "whole &amp; long"}}
    retweet = {"id": A, "text": "RT @zz: cu…", "referenced_tweets": [{"type": "retweeted", "id": B}]}
    flattened = retweet | {"referenced_tweets": [{"type": "retweeted"} | original]}
    found = read(lines({"data": retweet, "includes": {"tweets": [original]}}, flattened, retweet))
    assert [(each.id, each.text) for each in found] == [(A, "whole & long"), (A, "whole & long"), (A, "RT @zz: cu…")]


def test_what_no_database_can_store_is_replaced():
    [found] = read(r'{"id": "a\u0000", "text": "cut \ud83d \u0000", "user": "\udc00"}')
    assert (found.id, found.text, found.meta) == ("a\ufffd", "cut \ufffd \ufffd", {"author": "\ufffd"})


def test_an_archive_gives_only_its_tweets(tmp_path):
    note = {"noteTweet": {"noteTweetId": B, "core": {"text": "long"}}}
    with zipfile.ZipFile(tmp_path / "twitter.zip", "w") as archive:
        archive.writestr("Your archive.html", "<!doctype html>")
        archive.writestr("assets/js/main.js", "var a = 1")
        archive.writestr("data/manifest.js", "window.__THAR_CONFIG = {}")
        archive.writestr("data/tweets_media/a.jpg", b"\xff\xd8\0")
        archive.writestr("data/direct-messages.js", 'window.YTD.direct_messages.part0 = [{"text": "private"}]')
        archive.writestr("data/note-tweet.js", f"window.YTD.note_tweet.part0 = {json.dumps([note])}")
        archive.writestr("data/tweet.js", f'window.YTD.tweet.part0 = [{{"id_str": "{A}", "full_text": "hi"}}];')
    found = [each for file in input_files([tmp_path / "twitter.zip"]) for each in read_tweets(file)]
    assert [(each.id, each.text) for each in found] == [(B, "long"), (A, "hi")]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_long_array_is_streamed(indent):
    records = [{"id": str(n), "text": f"😂 no {n}", "truncated": False} for n in range(8000)]
    file = file_of(json.dumps(records, indent=indent))
    tweets = read_tweets(file)
    assert next(tweets).id == "0"
    assert file.fraction_read() < 0.5
    assert [each.text for each in tweets] == [record["text"] for record in records[1:]]


EXPORTED = {
    "id": A,
    "document": "d",
    "meta": {"author": "zz"},
    "text": "c u@Quorrow",
    "tokens": ["c", "u", "@", "Quorrow"],
    "offsets": [[0, 1], [2, 3], [3, 4], [4, 11]],
    "spans": [
        {"layer": "nonstandard", "tokens": [1], "tag": "ill-OOV", "normal": "you", "origin": "human"},
        {"layer": "entities", "tokens": [3], "tag": "place", "origin": "human"},
    ],
    "undecided": ["entities"],
}


def test_an_export_keeps_its_tokens_and_decided_layers():
    [found] = read(lines(EXPORTED))
    assert (found.id, found.has_own_id, found.document, found.meta) == (A, True, "d", {"author": "zz"})
    assert found.tokens == EXPORTED["tokens"]
    assert found.labels == {NONSTANDARD: [Span((1,), "ill-OOV", "you")]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": "see u@Quorrow"}, "not the text at its offsets"),
        ({"spans": [{"layer": "entities", "tokens": [4], "tag": "ENT"}]}, "from 0 to 3"),
        ({"undecided": ["phrasal_verbs"]}, "treebank"),
    ],
)
def test_a_changed_export_is_refused(change, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read(lines(EXPORTED, EXPORTED | change))


any_texts = st.lists(
    st.text(st.sampled_from('ab ,;|\t\n"&<\u2028😂') | st.characters(codec="utf-8", exclude_characters="\0\r")).filter(
        lambda text: tweet(text, "").tokens
    ),
    min_size=1,
    max_size=4,
)


@seeded
@given(any_texts, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_text_survives_a_table(written, delimiter, quoting):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter, quoting=quoting).writerows([("id", "text"), *enumerate(written)])
    assert texts(table.getvalue()) == written


@seeded
@given(any_texts, st.booleans())
def test_any_text_survives_json(written, ascii_only):
    records = [{"text": text.replace("&", "&amp;").replace("<", "&lt;")} for text in written]
    assert texts(json.dumps(records, ensure_ascii=ascii_only)) == written


def assert_read_or_refused(file, format=None):
    try:
        tweets = list(read_tweets(file, format))
    except InputError as error:
        assert error.line or "xlsx" in error.cause
        return
    for each in tweets:
        assert each.tokens and each.tokens == [each.text[start:end] for start, end in each.offsets]
        assert b"\0" not in f"{each.id}{each.text}{each.meta}".encode()


@settings(seeded, max_examples=500)
@given(damaged("tweets"), st.none() | st.sampled_from(TWEET_FORMATS))
def test_damage_gives_a_message_with_a_line(file, format):
    assert_read_or_refused(file, format)


KEYS = [*EXPORTED, "data", "includes", "tweets", "users", "user", "referenced_tweets", "type", "layer", "tag"]
json_values = st.recursive(
    st.sampled_from([None, True, 0, -1, 10**400, 1.5, "", "a", "retweeted", "entities"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.sampled_from(KEYS), values, max_size=4),
    max_leaves=8,
)


@settings(seeded, max_examples=200)
@given(st.sampled_from([EXPORTED, {"text": "a"}, {}]), st.sampled_from(KEYS), json_values)
def test_json_of_any_shape_is_read_or_refused(record, key, value):
    assert_read_or_refused(file_of(lines(record | {key: value})))
