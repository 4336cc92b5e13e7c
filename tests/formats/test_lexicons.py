import bz2
import csv
import io
import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats.lexicons import LEXICON_FORMATS, Skipped, read_lexicon
from annotator.layers.phrasal_verbs.lexicon import PARTICLES, Entry, is_phrase
from tests.support.readers import case_file, cases, damaged, file_of, seeded, workbook


def read(content, name="sample.txt"):
    return list(read_lexicon(file_of(content, name)))


def page(title, *revisions):
    texts = "".join(f"<revision><text>{text}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title><ns>0</ns>{texts}</page>\n"


VERB = "==English==\n===Verb===\n{{en-verb}}\n"


@pytest.mark.parametrize("case", cases("lexicon"), ids=lambda case: case["file"])
def test_samples(case):
    if "refused" in case:
        with pytest.raises(InputError, match=f"line {case['refused']['line']}:"):
            list(read_lexicon(case_file(case)))
    else:
        found = [line.phrase for line in read_lexicon(case_file(case))]
        assert list(dict.fromkeys(found)) == case["entries"]


@pytest.mark.parametrize("name", ["sample.csv", "sample.txt"])
@pytest.mark.parametrize(
    "content",
    [
        "phrase,separable\nbring up,yes\ncome up with,no\n",
        "Phrasal verbs\r\n\r\n Phrasal Verb ; Separable? ;added by\r\n Bring Up ; TRUE ;me\r\n;;\r\ncome up with;0;me",
        "sep=;\nverb;particle;preposition;separability\nbring;up;;S\ncome;up;with;insep.\n",
        "verb,particle,inseparable\nbring up,up,no\ncome up with,up with,yes\n",
        "#,phrase,type\n1,bring up,separable\n# a comment\n2,come up with,inseparable\n",
        "bring up,separable,verb\ncome up with,inseparable,verb\n",
        "1\tbring\tup\ty\n2\tcome\tup with\tn\n",
        workbook([["My verbs"], ["phrase", "separable"], ["bring up", 1], ["come up with", 0]]),
    ],
    ids=range(8),
)
def test_tables_as_people_save_them(content, name):
    assert read(content, name) == [Entry("bring up", True), Entry("come up with", False)]


def test_goldsifts_own_export():
    rows = (
        "phrase,separable,inferred,retired\nbring up,true,true,false\ngo over,false,false,false\ngo to,false,false,true"
    )
    assert read(rows) == [Entry("bring up"), Entry("go over", False), Skipped(4, "go to", "it is retired")]


def test_a_list_skips_comments_and_says_why_a_line_is_no_entry():
    assert read("# phrase\nbring up\nabsorb oneself in\n") == [
        Entry("bring up"),
        Skipped(3, "absorb oneself in", "'oneself' is not a particle or a preposition"),
    ]


def test_a_heading_or_comment_hides_no_line_above_it():
    for heading in ("Phrasal verbs", "# phrase, more"):
        found = read(f"bring up\n{heading}\ngo over\n")
        assert [line for line in found if isinstance(line, Entry)] == [Entry("bring up"), Entry("go over")]


def test_comments_with_commas_do_not_make_a_list_a_table():
    assert read('# verbs, "by hand\n# phrase, one a line\n# more, soon\nbring up\n') == [Entry("bring up")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("phrase,separable\nbring up,maybe\n", "line 2: 'maybe' .*yes or no"),
        ("phrase\n", "holds no entries"),
        ("<mediawiki>\n<page><title>go", "line 2: the XML is damaged or cut short"),
        ('<?xml version="1.0"?>\n<!DOCTYPE a [<!ENTITY b "c">]><mediawiki/>', "line 2: this is not a Wiktionary dump"),
        ('{"word": "go"}\n{"text": "hi"}', "line 2: the record has no 'word'"),
    ],
)
def test_faults_are_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_pages_last_revision_decides():
    pages = page("go up", VERB, "gone") + page("go on", "", VERB) + page("give it up", VERB) + page("take part", VERB)
    found, skipped = read(f"<mediawiki>{pages}</mediawiki>")
    assert (found, skipped.text) == (Entry("go on"), "give it up")


def test_wiktextract_without_categories():
    words = [{"word": word, "lang_code": "en", "pos": "verb"} for word in ("look forward to", "take part")]
    assert read("\n".join(map(json.dumps, words))) == [Entry("look forward to")]


def test_a_dump_is_read_in_flat_memory():
    dump = "<mediawiki>" + (page("word", "a" * 5000) + page("go up", VERB + "b" * 5000)) * 600 + "</mediawiki>"
    file = file_of(bz2.compress(dump.encode(), 1), "dump.xml.bz2")
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_lexicon(file))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert count == 600
    assert peak < len(dump) / 4


phrases = st.builds(
    lambda verb, particles: " ".join([verb, *particles]),
    st.sampled_from(["bring", "go", "phrase", "verb", "zero-in", "sauté"]),
    st.lists(st.sampled_from(sorted(PARTICLES)), min_size=1, max_size=2),
)


@seeded
@given(st.lists(st.builds(Entry, phrases, st.none() | st.booleans()), min_size=1), st.sampled_from(",;\t"), st.text())
def test_any_entries_survive_a_table(entries, delimiter, gloss):
    table = io.StringIO()
    rows = [(*entry, gloss.replace("\0", "")) for entry in entries]
    csv.writer(table, delimiter=delimiter).writerows([("phrase", "separable", "gloss"), *rows])
    assert read(table.getvalue()) == entries


@settings(seeded, max_examples=500)
@given(damaged("lexicon"), st.none() | st.sampled_from(LEXICON_FORMATS))
def test_damage_gives_a_message_with_a_line(file, format):
    try:
        found = list(read_lexicon(file, format))
    except InputError as error:
        assert error.line or "xlsx" in error.cause
    else:
        assert all(line.reason if isinstance(line, Skipped) else is_phrase(line.phrase) for line in found)
