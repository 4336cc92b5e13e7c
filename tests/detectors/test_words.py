from ml.detectors import words


def test_frequency_ignores_case():
    assert words.frequency("The") > 7 > words.frequency("walrus") > words.frequency("qzxvbn") == 0


def test_casing_tells_names_and_acronyms_from_common_words():
    assert words.casing_odds("london") > words.casing_odds("qzxvbn") == 0 > words.casing_odds("Table")
    assert words.capitals_odds("nasa") > 0 > words.capitals_odds("TABLE")


def test_like_words_share_a_cluster():
    assert words.cluster("Paris")[:8] == words.cluster("London")[:8] != words.cluster("quickly")[:8]
    assert words.cluster("qzxvbn") == ""


def test_shape():
    assert [words.shape(word) for word in ("Paris", "2moro", "PS4", "!!!!")] == ["Xxx", "dxx", "XXd", "!!"]


def test_foreign_words_and_british_spellings():
    assert words.foreign_frequency("Quiero") > words.frequency("quiero")
    assert (words.is_variant("Colour"), words.is_variant("color")) == (True, False)
