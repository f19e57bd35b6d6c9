import pytest

from bot.language import language_of, split_off_language

JAPANESE = ["猫が好きです", "いいですね"]
ENGLISH = ["I like cats", "That is nice."]


@pytest.mark.parametrize(
    "stray", ["OK", "Wi-Fi?", "www", "PS5", "Lord of the Rings", "Let It Be", "猫", "123", "😀", ""]
)
def test_a_stray_word_or_title_stays_in_the_talks_language(stray):
    assert split_off_language([*JAPANESE, stray]) == ("ja", [*JAPANESE, stray])
    assert split_off_language([*ENGLISH, stray]) == ("en", [*ENGLISH, stray])


def test_a_sentence_switches_and_leaves_the_other_language_behind():
    assert split_off_language([*JAPANESE, "thank you"]) == ("en", ["thank you"])
    assert split_off_language([*ENGLISH, "iPhone Pro Max買った"]) == (
        "ja",
        ["iPhone Pro Max買った"],
    )


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("What does ありがとう mean?", "en"),
        ("Do you like ワンピース?", "en"),
        ("I love youって言われた", "ja"),
        ("iPhone 15 Pro Max 256GB買った!", "ja"),
    ],
)
def test_a_mixed_message_goes_by_its_grammar(message, language):
    for earlier in ([], JAPANESE, ENGLISH):
        assert split_off_language([*earlier, message])[0] == language


def test_the_bots_own_words_switch_nothing():
    assert split_off_language(["What do you eat?", "さんま!", "why"])[0] == "en"


@pytest.mark.parametrize(("first", "language"), [("hello", "en"), ("草", "ja"), ("www", "ja")])
def test_a_first_word_goes_by_its_script(first, language):
    assert split_off_language([first])[0] == language


def test_a_corpus_in_a_third_language_is_not_english():
    assert language_of(["Comment allez-vous ce matin?"] * 50) == "other"
    assert language_of(["안녕하세요"]) == "other"
    assert language_of(["How are you this morning?"] * 50) == "en"
