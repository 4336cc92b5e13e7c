import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.errors import InputError
from annotator.formats import bio, norm
from annotator.formats.tweets import read_tweets, tweet
from annotator.formats.writing import Omissions, WriteOptions
from annotator.text.sentence import ENTITIES, NONSTANDARD, Span
from tests.support.readers import CASES, file_of, seeded


def read(content, name="sample.txt"):
    return list(read_tweets(file_of(content, name)))


def labelled(text, **labels):
    sentence = tweet(text, "t")
    sentence.labels = labels
    return sentence


def written(format, sentences, **options):
    omissions = Omissions()
    return "".join(format.write(sentences, WriteOptions(**options), omissions)), dict(omissions.reasons)


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("B I O B", [((0, 1), "ENT"), ((3,), "ENT")]),
        ("I-a I-a B-a I-b", [((0, 1), "a"), ((2,), "a"), ((3,), "b")]),
        ("B-a E-a S-a I-a", [((0, 1), "a"), ((2,), "a"), ((3,), "a")]),
        ("O B-creative-work I-creative-work O", [((1, 2), "creative-work")]),
    ],
)
def test_tag_schemes(tags, spans):
    [found] = read("".join(f"w\t{tag}\n" for tag in tags.split()))
    assert found.labels == {ENTITIES: [Span(*span) for span in spans]}


def test_numbered_tokens_comments_and_documents():
    [found] = read("# sent_id = 1\n1\tin\tO\t-\n2\tQuorrow\tB-LOC\t-\n")
    assert (found.tokens, found.labels[ENTITIES]) == (["in", "Quorrow"], [Span((1,), "LOC")])
    first, second = read((CASES / "tw11_iob1_docstart.conll").read_bytes())
    assert first.document != second.document


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a\tO\nb\tO\n\nc\tO\nd\n", "a", "line 5: expected 2 columns"),
        ("a\tO\nb\tO\nc\tO\nd\tB-", "a", "line 4: 'B-' is not a BIO tag"),
        ("I\tPRP\nran\tVBD\n", "a.conll", "line 1: 'PRP' is not a BIO tag"),
        ("a\tO\n" * 2001, "a", "line 1: .*blank line between tweets"),
        ("a\ta\nb\tb\nc\tc\nd\td\te\n", "a", "line 4: expected a token, a tab"),
        ("a\ta\nb\tb\nc\tc\ncut", "a", "line 4: expected a token, a tab"),
        ("u you\n", "a.norm", "line 1: .*no tabs"),
    ],
    ids=range(7),
)
def test_faults_are_named(content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_norm_marks_words_that_differ_by_more_than_case_and_writes_the_file_back():
    content = "RT\trt\ngonna\tgoing to\nbook\tbookshop\nshop\t\nok\tok\n\n"
    spans = [Span((1,), "ill-OOV", "going to"), Span((2,), "ill-OOV", "bookshop"), Span((3,), "ill-OOV", "")]
    for saved in (content, content.replace("shop\t\n", "shop\n"), content.replace("\n", " \r\n")):
        assert read(saved)[0].labels == {NONSTANDARD: spans}
        assert written(norm, read(saved)) == (content, {})


def test_a_table_with_two_like_columns_is_not_norm():
    assert [each.text for each in read("text\tclean\nc u there\tc u there\nso far\tso far\n")] == [
        "c u there",
        "so far",
    ]


def test_what_a_format_cannot_say_is_left_out_and_counted():
    unsaid = [labelled("c u", nonstandard=[Span((0,), "ill-OOV", normal)]) for normal in (None, "C")]
    assert written(norm, [*unsaid, labelled("c u", entities=[]), labelled("hi", nonstandard=[])]) == (
        "hi\thi\n\n",
        {"a non-standard word without a normal form": 2, "undecided": 1},
    )
    gappy = labelled("a b c", entities=[Span((0, 2), "ENT")])
    assert written(bio, [gappy, labelled("c u", nonstandard=[])]) == (
        "",
        {"entities that overlap or have a gap": 1, "undecided": 1},
    )


def test_word_classes():
    entities = [Span((2,), "ENT")]
    both = labelled("see u Quorrow", nonstandard=[Span((1,), "ill-OOV", "you")], entities=entities)
    as_norm, _ = written(norm, [both], word_classes=True)
    assert as_norm == "see\tsee\tIV\nu\tyou\till-OOV\nQuorrow\tQuorrow\tcorrect-OOV\n\n"
    as_bio, _ = written(bio, [both, labelled("u", entities=[])], word_classes=True)
    assert as_bio == "see\tIV\tO\nu\till-OOV\tO\nQuorrow\tcorrect-OOV\tB-ENT\n\nu\t_\tO\n\n"
    assert read(as_norm)[0].labels[NONSTANDARD] == both.labels[NONSTANDARD]
    assert read(as_bio)[0].labels[ENTITIES] == entities


@st.composite
def tweets(draw):
    text = draw(st.text(st.sampled_from('ab O#="_ 1') | st.characters(codec="utf-8"), max_size=30))
    sentence, entities, words = labelled(f"{text} end"), [], []
    for index in range(len(sentence.tokens)):
        choice = draw(st.sampled_from(["", "", "extend", "ENT", "creative work", "B-x"]))
        if choice == "extend" and entities and entities[-1].tokens[-1] == index - 1:
            entities[-1] = Span((*entities[-1].tokens, index), entities[-1].tag)
        elif choice:
            entities.append(Span((index,), choice))
        if (normal := draw(st.sampled_from([None, None, "", "going to"]))) is not None:
            words.append(Span((index,), "ill-OOV", normal))
    sentence.labels = {ENTITIES: entities, NONSTANDARD: words}
    return sentence


@seeded
@given(st.lists(tweets(), min_size=1, max_size=3), st.booleans())
def test_round_trips(sentences, word_classes):
    for format, name, layer in ((bio, "a.bio", ENTITIES), (norm, "a.norm", NONSTANDARD)):
        found = read(written(format, sentences, word_classes=word_classes)[0], name)
        assert [(s.tokens, s.labels) for s in found] == [(s.tokens, {layer: s.labels[layer]}) for s in sentences]
