from itertools import pairwise

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.text.tokeniser import LONGEST_RUN, tokenise
from tests.support.readers import seeded


def tokens(text):
    return [text[start:end] for start, end in tokenise(text)]


@pytest.mark.parametrize(
    "token",
    """👩🏽‍🍳 🇳🇿 ❤️ #️⃣ 👨‍👩‍👧 #a #monday_mood #café #भारत @zz_mop http://t.co/a_(b)?x=1&copy=2 www.example.org/a bit.ly/x
    example.com zz@example.com don't don’t any1 2nite 8pm 5:30pm 1,000,000 covid-19 rock-n-roll U.S.A. R&D b/c w/ $ACME
    :-) :D <3 -_- -> ... !!!!!!! cafe\u0301""".split(),  # noqa: SIM905
)
def test_a_token_stays_whole_alone_and_beside_others(token):
    assert tokens(token) == [token]
    assert tokens(f'😂{token}😂 "{token}"') == ["😂", token, "😂", '"', token, '"']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tired.going home", "tired . going home"),
        ("see:https://a.co/b, (http://a.co/c).", "see : https://a.co/b , ( http://a.co/c ) ."),
        ("<http://a.co/b> <@zz>", "< http://a.co/b > < @zz >"),
        ("RT:@zz's #a#b", "RT : @zz 's #a #b"),
        ("🇳🇿🇳🇿lol", "🇳🇿 🇳🇿 lol"),
        ("555 010 0199 . . .", "555 010 0199 . . ."),
        ("\u2066@zz\u2069\u00a0hi\u200bthere", "@zz hi there"),
        ("a &amp; b", "a & amp ; b"),
    ],
)
def test_where_tokens_part(text, expected):
    assert tokens(text) == expected.split()


PIECES = [*"ab1 \n.'’#@:/<-\u200d\ufe0f\u0301\u20e3\u0600\x1c\x85👩🏽🇳한\u1100\u1161क्ष", "http://", "a.com"]


@settings(seeded, max_examples=600)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join))
def test_for_any_text_tokens_are_whole_graphemes_in_order_and_miss_nothing_visible(text):
    offsets = tokenise(text)
    assert all(a <= b for a, b in pairwise(edge for pair in offsets for edge in pair))
    assert all(token.split() == [token] for token in tokens(text))
    graphemes = list(regex.finditer(r"\X", text))
    assert {edge for pair in offsets for edge in pair} <= {0, *(grapheme.end() for grapheme in graphemes)}
    for grapheme in graphemes:
        is_covered = any(start <= grapheme.start() < end for start, end in offsets)
        assert is_covered or regex.search(r"\s|\p{GCB=Control}", grapheme[0])


@pytest.mark.parametrize("unit", ["!", "-", "<a", "a.", "a-", "(", "#", "a@", "1,", "\u0600"])
@pytest.mark.parametrize("start", ["", "http://"])
def test_repetitive_text_is_no_trap_for_the_patterns(start, unit):
    for length in (LONGEST_RUN - 10, 100 * LONGEST_RUN):
        text = start + unit * (length // len(unit))
        assert "".join(tokens(text)) == text
