"""What must hold on every platform, through the real command and the real client libraries."""

import asyncio
import shutil

import pytest

from bot.config import ServingLines
from bot.store import ModelStore
from tests.standins.server import BotProcess, until
from tests.support import BASE_FOLDER, run_bot

LINES = ServingLines()


async def ask(platform, text, **fields):
    """Say something, and return the next post's text."""
    count = len(platform.posts)
    await platform.say(text, **fields)
    return (await platform.texts(count + 1))[-1]


async def test_history_is_per_person_and_place(platform, serving):
    async with serving(platform):
        assert await ask(platform, "秘密", dm=True) == "秘密"
        assert await ask(platform, "一") == "一"
        assert await ask(platform, "他人", author="2") == "他人"
        assert await ask(platform, "別室", channel=platform.channels[1]) == "別室"
        assert await ask(platform, "二") == "一、二"
        assert await ask(platform, "続き", dm=True) == "秘密、続き"
        assert await ask(platform, "") in LINES.greetings
        await platform.say("独り言", mention=False)
    assert len(platform.posts) == 7


async def test_listed_channels_get_their_share_but_not_broadcasts(platform, serving):
    always, sometimes, never = platform.channels[:3]
    config = f"serving: {{channels: {{{platform.name}: {{{always}: 1, {sometimes}: 0.3}}}}}}"
    async with serving(platform, config=config):
        await platform.say(f"{platform.broadcast} 集合", channel=always, mention=False)
        for person in range(200):
            event = await platform.say("たまに", str(person), sometimes, mention=False)
            await platform.redeliver(event)  # it must not get a second draw
        await platform.say("ない", channel=never, mention=False)
        await platform.say("いつも", channel=always, mention=False)
        await until(lambda: any(post.channel == always for post in platform.posts))
    texts = [post.text for post in platform.posts if post.channel != sometimes]
    assert texts == ["いつも"]
    assert 28 <= len(platform.posts) <= 92  # five standard deviations


@pytest.mark.parametrize("fault", ["cut", "asked"])
async def test_each_message_is_answered_once_across_a_reconnect(platform, serving, fault):
    async with serving(platform):
        first = await platform.say("一")
        await platform.texts(1)
        if fault == "cut":
            platform.cut_connection()
        else:
            await platform.ask_to_reconnect()
        await platform.say("二")
        await platform.redeliver(first)
        await platform.say("三")
        await platform.texts(3)
    assert await platform.texts(3) == ["一", "一、二", "一、二、三"]
    assert platform.connections == 2
    assert platform.name == "slack" or platform.resumes == 1


async def test_a_429_is_waited_out_and_a_403_silences_only_its_channel(platform, serving):
    closed, open_ = platform.channels[:2]
    platform.forbidden, platform.rate_limits = {closed}, 2
    async with serving(platform) as bot:
        for person in "123":
            await platform.say("秘密", person, closed)
        assert await ask(platform, "一", channel=open_) == "一"
        await platform.say("秘密", "4", closed)
        assert await ask(platform, "二", channel=open_) == "一、二"
    assert sorted(platform.refused) == [closed, open_, open_]
    assert bot.log.count(f"no reply in channel {closed}") == 1


async def test_a_crash_on_one_message_is_logged_without_its_text(platform, serving):
    async with serving(platform) as bot:
        await platform.say("crash 秘密")
        assert await ask(platform, "次") == "次"
    assert "(ValueError)" in bot.log


async def test_a_flooder_is_limited_and_delays_nobody(platform, serving):
    config = "history: {turns: 0}\nserving: {messages_per_minute: 8}"
    async with serving(platform, config=config, delay=0.25) as bot:
        for _ in range(30):
            await platform.say("連投")
        await platform.say("割込", author="2")
        texts = await platform.texts(9)
    assert texts.index("割込") < 4
    assert len(platform.posts) == 9
    assert "22 over the rate limit" in bot.log


async def test_a_full_queue_sheds_load_and_recovers(platform, serving):
    async with serving(platform, config="serving: {queue_size: 3}", delay=0.7) as bot:
        for person in range(10):
            await platform.say("混雑", str(person))
        await platform.texts(3)
        assert await ask(platform, "回復", author="99") == "回復"
    assert "7 dropped by the full queue" in bot.log


async def test_reset_is_for_anyone_and_mute_for_managers_and_for_good(platform, serving):
    other = platform.channels[1]
    async with serving(platform):
        assert [await ask(platform, "一", author=person) for person in "12"] == ["一", "一"]
        assert await platform.command("reset") == LINES.reset
        assert await platform.command("mute") == LINES.managers_only
        assert [await ask(platform, "二", author=person) for person in "12"] == ["二", "一、二"]
        assert await platform.command("mute", manages=True) == LINES.muted
    async with serving(platform):
        assert await platform.command("unmute") == LINES.managers_only
        await platform.say("無視")
        assert await ask(platform, "別室", channel=other) == "別室"
        assert await platform.command("unmute", manages=True) == LINES.unmuted
        assert await ask(platform, "再開") == "再開"


async def test_reset_also_forgets_what_was_still_queued(platform, serving):
    async with serving(platform, delay=0.2):
        for text in "一二三":
            await platform.say(text)
        await platform.command("reset")
        await platform.say("四")
        assert (await platform.texts(4))[2:] == ["一、二、三", "四"]


async def test_sigterm_finishes_the_replies_under_way(platform, serving):
    async with serving(platform, delay=0.7):
        for text in "一二三":
            await platform.say(text)
        assert await platform.texts(1) == ["一"]
    assert await platform.texts(1) == ["一", "一、二", "一、二、三"]


async def test_a_reply_pings_nobody_and_fits_the_limit(platform, serving):
    line = "@everyone <@123456789012345678> <!channel> **あ** &" + "<*" * 2500 + "終"
    async with serving(platform, config=f"fallbacks: {{unreadable: ['{line}']}}", delay=None):
        await platform.say("🙂")
        await until(lambda: platform.posts and platform.posts[-1].text.endswith("終"))
    texts = [post.text for post in platform.posts]
    assert len(texts) > 1
    if platform.name == "discord":
        assert all(post.body["allowed_mentions"] == {"parse": []} for post in platform.posts)
        assert texts[0].startswith(
            "@\u200beveryone \\<@\u200b123456789012345678\\> \\<!channel\\> \\*"
        )
        assert "".join(texts).replace("\\", "").replace("\u200b", "") == line
    else:
        assert not any(
            post.body["mrkdwn"] or post.body.get("link_names") for post in platform.posts
        )
        assert "".join(texts) == line.replace("&", "&amp;").replace("<", "&lt;").replace(
            ">", "&gt;"
        )


async def test_slow_inference_delays_no_heartbeat_or_ack(discord, slack, serving):
    discord.heartbeat_seconds = 0.2
    async with serving(discord, slack, delay=3):
        await discord.say("遅い")
        await until(lambda: discord.typing)
        beats = len(discord.heartbeats)
        await slack.say("無関係", mention=False)
        await until(lambda: len(discord.heartbeats) >= beats + 3 and not slack.unacked)
        assert not discord.posts  # the model is still at work
        await discord.texts(1)
    assert discord.connections == 1


async def test_one_process_follows_the_current_model_and_refuses_a_broken_one(
    discord, slack, serving, home
):
    store = ModelStore(home)
    for name in ("broken", "new"):
        shutil.copytree(BASE_FOLDER, store.model_folder(name))
    (store.model_folder("broken") / "graph.onnx").write_bytes(b"")
    async with serving(discord, slack, config="replies: {temperature: 0}", delay=None) as bot:
        store.use("new")
        await until(lambda: "Now serving new" in bot.log)
        store.rollback()
        await until(lambda: "Now serving base-ja" in bot.log)
        (home / "current.txt").write_text("broken\n", "utf-8")
        await until(lambda: "Still serving base-ja" in bot.log)
        replies = [await ask(platform, "秘密の話です") for platform in (discord, slack)]
    expected = run_bot("chat", "--model", "base-ja", stdin="秘密の話です").stdout.strip()
    assert replies == [expected, expected]


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("DISCORD_TOKEN", "", "DISCORD_TOKEN is not set. Copy"),
        ("DISCORD_TOKEN", "wrong-secret", "Discord refused DISCORD_TOKEN. Copy"),
        ("DISCORD_TOKEN", "two\nsecrets", "DISCORD_TOKEN holds characters"),
        ("SLACK_BOT_TOKEN", "wrong-secret", "Slack refused SLACK_BOT_TOKEN (invalid_auth). Copy"),
        ("SLACK_APP_TOKEN", "wrong-secret", "Slack refused SLACK_APP_TOKEN (invalid_auth). Make"),
        ("SLACK_CLIENT_ID", "1", "Unset them"),
        ("BOT_MODEL", "absent", "no model named absent"),
    ],
)
async def test_a_bad_setting_is_explained_at_start_and_by_check(
    discord, slack, variable, value, message
):
    async def attempt(*arguments):
        environment = {variable: value, "SLACK_CLIENT_SECRET": "secret"}
        async with BotProcess([discord, slack], arguments, **environment) as bot:
            assert await bot.exit_code() == 1
        assert message in bot.log
        assert not any(word in bot.log for word in ("secret", "Traceback", "Unclosed"))
        return bot.log

    _, report = await asyncio.gather(attempt(), attempt("--check"))
    assert (report.count("ok  "), report.count("FAILED")) == (2, 1)


async def test_check_passes_without_connecting(discord, slack):
    async with BotProcess([discord, slack], ["--check"]) as bot:
        assert await bot.exit_code() == 0
    assert bot.log.count("ok  ") == len(bot.log.splitlines()) == 3
    assert discord.connections == slack.connections == 0


def test_an_unknown_platform_lists_the_installed_ones():
    assert "Installed: discord, slack" in run_bot("run", "discrod", ok=False).stderr
