import pytest

from bot import Bot, load_config
from bot.blocklist import Blocklist

BLOCKLIST = Blocklist(["馬鹿", "アホ", "死ね", "ass", "red tape"], allowed=["アホの坂道"])


@pytest.mark.parametrize(
    "text",
    [
        *("馬鹿だね", "ばかだね", "ﾊﾞｶだね", "この、あほ!", "ｱﾎか", "クソアホ", "お前はしね"),
        *("早く死ねよ", "ｼﾈ", "あほか", "アホアホ"),
        *("ＡＳＳ", "You Asses!", "a\u200bss", "assです", "Red  Tape", "キチガイ", "Faggots"),
    ],
)
def test_any_width_case_or_kana_is_blocked(text):
    assert BLOCKLIST.blocks(text)


@pytest.mark.parametrize(
    "text",
    [
        *("バカンス", "寝てばかり", "アホウドリ", "楽しいしね", "アホの坂道", "class", "assume"),
        *("Japan", "spices", "ダイジェスト", "ガイジン", "聞きちがいかな", "にがーい"),
    ],
)
def test_innocent_words_pass(text):
    assert not BLOCKLIST.blocks(text)


def test_a_blocked_word_is_never_copied_recalled_fixed_or_fallen_back_on():
    message = "京都に行ってきました"
    assert any("京都" in each.text for each in Bot(seed=0).respond([message]).candidates)
    lines = {"fixed_replies": {message: "京都!"}, "fallbacks": {"unreadable": ["京都?"]}}
    bot = Bot(load_config(blocklist=["京都"], **lines), seed=0)
    reply = bot.respond([message])
    said = [reply.text, bot.reply("🙂"), *(each.text for each in reply.candidates)]
    assert not any("京都" in text for text in said)
