import pytest

from ml.detectors.pos import tag


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("She goes over the question .", "PRP VBZ IN DT NN ."),
        ("We want to book a room", "PRP VBP TO VB DT NN"),
        ("The book has moved", "DT NN VBZ VBN"),
        ("i LOVE @sam http://t.co/x 12:30 blorping Zorblat", "PRP VBP NNP ADD CD VBG NNP"),
        ("", ""),
    ],
)
def test_tags_follow_the_lexicon_the_context_and_the_spelling(text, tags):
    assert tag(text.split()) == tags.split()
