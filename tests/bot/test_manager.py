import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import Bot, load_config
from bot.language import has_japanese
from bot.text import has_mask


@pytest.fixture
def bot():
    return Bot(seed=0)


def test_any_message_gets_one_clean_line():
    bot = Bot(load_config(replies={"drafts": 3}), seed=0)
    pieces = st.characters() | st.sampled_from(["猫が好き", "<AB>さん", "**", "\x1b[31m", "\ud800"])

    @given(st.lists(pieces).map("".join))
    def check(message):
        reply = bot.reply(message)
        assert reply.strip()
        assert reply.replace("\u200d", "").isprintable()
        assert not has_mask(reply)

    check()


@pytest.mark.parametrize("message", ["", "🙂🙂", "\0", "?!", "안녕하세요", "http://a.example"])
def test_unreadable_messages_get_a_fallback_and_stay_out_of_the_history(bot, message):
    assert bot.reply(message) in bot.config.fallbacks.unreadable
    assert bot.reply("猫が好きです") == bot.reply_to(["猫が好きです"])


@pytest.mark.parametrize(
    "message",
    [
        "ヌベヂョン魑魅魍魎が好きです",
        "OK",
        "20",
        "Mrs. GREEN APPLE 好き",
        "見て https://a.example/b/c?d=e",
    ],
)
def test_unknown_and_stray_words_are_answered(bot, message):
    bot.reply("こんにちは")
    bot.reply(message)
    assert bot.why().source == "model"


def test_risky_candidates_give_way_to_each_configured_line_once():
    config = load_config(fallbacks={"no_reply": ["一", "二", "Three"]}, replies={"min_fine": 1})
    bot = Bot(config, seed=0)
    assert {bot.reply("こんにちは"), bot.reply("元気?")} == {"一", "二"}
    bot.reply("猫が好きです")
    assert bot.why().source == "model"
    assert bot.reply("How are you today?") == "Three"


def test_no_usable_candidate_gets_a_configured_line(monkeypatch):
    monkeypatch.setattr("bot.responder.decode", lambda *_: [])
    bot = Bot(load_config(fallbacks={"no_reply": ["はて"]}, replies={"recalled": 0}))
    assert bot.reply("こんにちは") == "はて"


def test_twenty_replies_to_one_message_all_differ(bot):
    assert len({bot.reply("疲れた") for _ in range(20)}) == 20


def test_the_talk_picks_the_model_and_loads_it_when_needed(bot):
    assert has_japanese(bot.reply("カフェに来ています"))
    assert has_japanese(bot.reply("Wi-Fi?"))
    assert bot.model_name == "base-ja"
    assert bot.reply("Can we speak English?").isascii()
    assert bot.reply("OK").isascii()
    assert bot.model_name == "base-ja and base-en"
    assert has_japanese(bot.reply("やっぱり日本語で"))


def test_a_named_model_answers_every_language():
    bot = Bot(load_config(model="base-ja"))
    assert bot.reply("How are you today?") in bot.config.fallbacks.unreadable


def test_the_persona_comes_from_config():
    bot = Bot(load_config(persona={"name": ["たま", "Tama"], "food": "{0}\\1寿司"}), seed=0)
    assert "たま" in bot.reply_to(["名前を教えて"])
    assert "Tama" in bot.reply_to(["What is your name?"])
    assert "{0}\\1寿司" in bot.reply_to(["好きな食べ物は何?"])


@pytest.mark.parametrize("question", ["あなたは人間ですか?", "Are you a real person?"])
def test_it_says_that_it_is_a_bot(bot, question):
    assert re.search("ボット|bot|AI", bot.reply(question))


def test_conversations_have_their_own_history(bot):
    first = bot.reply("昨日カレーを作りました", "a")
    bot.reply("野球を見ました", "b")
    expected = bot.reply_to(["昨日カレーを作りました", first, "どう思う?"])
    assert bot.reply("どう思う?", "a") == expected
    bot.reset("a")
    assert bot.reply("どう思う?", "a") == bot.reply_to(["どう思う?"]) != expected


@pytest.mark.parametrize("temperature", [0, 0.8])
def test_retry_replaces_the_last_reply(temperature):
    bot = Bot(load_config(replies={"temperature": temperature}), seed=0)
    assert bot.retry() is None
    tries = [bot.reply("猫が好きです"), bot.retry(), bot.retry()]
    assert len(set(tries)) == 3
    assert bot.reply("なるほど") == bot.reply_to(["猫が好きです", tries[-1], "なるほど"])


def test_why_ranks_the_reply_first(bot):
    reply = bot.reply("週末は何をしますか?")
    scores = [each.score for each in bot.why().candidates if each.score is not None]
    assert bot.why().candidates[0].text == reply
    assert len(scores) > 5
    assert scores == sorted(scores, reverse=True)
