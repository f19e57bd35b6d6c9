import pytest

from bot.candidates import assess, rank
from seq2seq.decoding import Draft

TURNS = ["こんにちは", "今日はいい天気ですね", "財布を落としちゃった"]


def assessed(text, log_probability=-6.0, finished=True, blandness=0.0):
    return assess(text, Draft([9, 9, 9], log_probability, finished), blandness, TURNS)


@pytest.mark.parametrize(
    "text", ["", " ", "!?", "<AB>さんは?", "**です", "@たまご やあ", "あ\ufffd", "あ\U000652fc"]
)
def test_blanks_masks_and_broken_bytes_are_never_said(text):
    assert assessed(text).score is None


def test_a_sound_reply_beats_likelier_flawed_ones():
    flawed = [
        assessed("財布を落としちゃいました!", -4),
        assessed("今日はいい天気ですね!", -4),
        assessed("それはとても", -4, finished=False),
        assessed("<AB>さん", -1),
    ]
    assert [each.flaws for each in flawed[:3]] == [("parrots",), ("repeats",), ("cut short",)]
    ranked = rank([*flawed, assessed("それは大変ですね")])
    assert (ranked[0].text, ranked[-1].text) == ("それは大変ですね", "<AB>さん")


def test_a_reply_that_fits_anywhere_loses():
    ranked = rank([assessed("なるほど", blandness=-1), assessed("交番へ", blandness=-9)])
    assert ranked[0].text == "交番へ"
