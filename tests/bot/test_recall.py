import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.listener import prepare
from bot.recall import Exchange, Recall

EXCHANGES = [
    Exchange("", "財布を落とした", "交番には行った?"),
    Exchange("", "ネコが好き", "かわいいよね"),
    Exchange("テストがある 勉強した?", "まだ", "テスト勉強、がんばって"),
    Exchange("おなかすいた ごはん食べた?", "まだ", "何か食べてね"),
]
RECALL = Recall(EXCHANGES, "ja")


def test_a_rewording_finds_its_exchange():
    assert RECALL.find(["財布落としちゃった"], 1)[0].exchange == EXCHANGES[0]
    assert RECALL.find(["ねこが好き!"], 1)[0].likeness == pytest.approx(1)
    assert RECALL.find(["雨"], 5) == []


def test_the_earlier_talk_decides_between_equal_requests():
    best, other = RECALL.find(["眠い", "ごはんは食べた?", "まだ"], 2)
    assert (best.exchange, best.dangling) == (EXCHANGES[3], 0)
    assert other.dangling == 3  # テスト, 勉 and 強


@given(st.lists(st.text().map(prepare), max_size=5), st.text().map(prepare))
def test_likeness_is_a_share_and_whole_for_a_stored_request(requests, message):
    for language in ("ja", "en"):
        recall = Recall(
            [Exchange("", each, "はい") for each in [*requests, f"あ{message}"]], language
        )
        assert all(0 < match.likeness < 1.001 for match in recall.find([message], 9))
        assert recall.find([f"あ{message}"], 1)[0].likeness == pytest.approx(1, abs=1e-3)
