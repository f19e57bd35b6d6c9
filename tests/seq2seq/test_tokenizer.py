from concurrent.futures import ThreadPoolExecutor

from hypothesis import example, given
from hypothesis import strategies as st

from seq2seq.characters import normalize
from seq2seq.mecab import split_words
from seq2seq.tokenizer import FIRST_BYTE, FIRST_PIECE, Tokenizer
from tests.support import TOKENIZER

ANY_TEXT = st.text(st.characters() | st.sampled_from("猫が好きです 　\n\t\0\ud800ｶﾞ\u3099"))
SUBWORDS = Tokenizer.build_subwords(["pizza is good", "I like pizza, I do."] * 20, 400)


@given(ANY_TEXT)
@example(" pizza  is\u2581good ")
@example("a\0b  c\r\n👨‍👩‍👧 ´")
@example("あ" * 3000)
def test_any_text_round_trips_after_normalising(text):
    for tokenizer in (TOKENIZER, SUBWORDS):
        tokens = tokenizer.encode(text)
        assert tokenizer.decode(tokens) == normalize(text)
        assert all(FIRST_BYTE <= token < len(tokenizer) for token in tokens)


def test_a_word_is_one_subword_wherever_it_stands():
    (pizza,) = SUBWORDS.encode("pizza")
    assert SUBWORDS.encode("I like pizza")[2:] == [pizza]


@given(ANY_TEXT)
def test_normalising_twice_changes_nothing(text):
    assert normalize(normalize(text)) == normalize(text)


def test_splits_morphemes_and_keeps_spaces():
    assert split_words("ﾈｺが 好きです！") == ["ネコ", "が", " ", "好き", "です", "!"]


def test_unknown_words_fall_back_to_characters_then_bytes():
    tokenizer = Tokenizer(["東京", "京"])
    assert tokenizer.encode("東京") == [FIRST_PIECE]
    assert tokenizer.encode("京都") == [FIRST_PIECE + 1, *(FIRST_BYTE + b for b in "都".encode())]


def test_vocabulary_keeps_frequent_words_and_spells_rare_ones():
    texts = ["東京です"] * 3 + ["大阪"]
    assert set(Tokenizer.build(texts, 1000).pieces) == {"東京", "です", "大", "阪"}
    assert len(Tokenizer.build(texts, FIRST_PIECE + 2)) == FIRST_PIECE + 2


def test_threads_do_not_disturb_each_other():
    texts = [f"{number}匹の猫が好きです" for number in range(300)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(split_words, texts)) == [split_words(text) for text in texts]
