import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import Bot, load_config
from bot.text import has_mask
from seq2seq.decoding import Draft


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


@pytest.mark.parametrize(
    "message", ["", "🙂🙂", "\0", "?!", "How are you today?", "안녕하세요", "http://a.example"]
)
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


def test_no_usable_draft_gets_a_configured_line(monkeypatch):
    monkeypatch.setattr("bot.responder.decode", lambda *_: [Draft([2], -1.0, True)])
    bot = Bot(load_config(fallbacks={"no_reply": ["一", "二"]}))
    assert {bot.reply("こんにちは"), bot.reply("元気?")} == {"一", "二"}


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
