from pathlib import Path

import pytest

from bot.config import ServingLines
from tests.standins.discord import CHANNELS, ME, MESSAGE_CONTENT, MY_ROLE, THREAD, message, user
from tests.standins.server import BotProcess, until


async def test_starts_with_an_invite_commands_and_no_privileged_intent(discord, serving):
    async with serving(discord) as bot:
        await discord.command("reset")
    assert f"client_id={ME}&scope=bot+applications.commands&permissions=274877975552" in bot.log
    assert (discord.commands, discord.deferred) == (["reset", "mute", "unmute"], 1)
    assert not discord.intents & MESSAGE_CONTENT
    assert "WARNING" not in bot.log


async def test_answers_replies_roles_and_threads_in_place(discord, serving):
    def replying_to(author):
        earlier = message("5", CHANNELS[0], author, "前")
        reference = {"message_id": "5", "channel_id": CHANNELS[0]}
        return {"type": 19, "message_reference": reference, "referenced_message": earlier}

    async with serving(discord):
        await discord.say("他人宛", mention=False, **replying_to(user("2")))
        asked = [
            await discord.say("返信", mention=False, **replying_to(user(ME, bot=True))),
            await discord.say(f"<@&{MY_ROLE}> 役 <@!2>", mention=False, mention_roles=[MY_ROLE]),
            await discord.say("", mention=False, mention_roles=[MY_ROLE]),
            await discord.say("枝", channel=THREAD),
        ]
        assert await discord.texts(4) == ["返信", "返信、役", ServingLines().mention_hint, "枝"]
    places = [(post.channel, post.answers) for post in discord.posts]
    assert places == [(event["channel_id"], event["id"]) for event in asked]
    assert discord.posts[0].body["message_reference"]["fail_if_not_exists"] is False
    assert discord.typing == [CHANNELS[0], CHANNELS[0], THREAD]


async def test_ignores_itself_bots_webhooks_notices_and_everyone(discord, serving):
    async with serving(discord):
        for author in (user(ME, bot=True), user("3", bot=True)):
            event = await discord.say("無視", mention=False)
            await discord.redeliver(
                event | {"id": author["id"], "author": author, "mentions": [user(ME)]}
            )
        await discord.say("フック", webhook_id="4")
        await discord.say("ピン", type=6)
        await discord.say("@everyone", mention=False, mention_everyone=True)
        await discord.say("本物")
        await discord.texts(1)
    assert await discord.texts(1) == ["本物"]


@pytest.mark.parametrize("refuser", ["portal", "gateway"])
async def test_a_missing_intent_is_explained(discord, refuser):
    Path("config.yaml").write_text("serving: {channels: {discord: {100: 1}}}", "utf-8")
    setattr(discord, f"{refuser}_grants_content", False)
    async with BotProcess([discord], ["--check"] * (refuser == "portal")) as bot:
        assert await bot.exit_code() == 1
    assert "needs the Message Content Intent. Turn it on" in bot.log
    assert "Traceback" not in bot.log


async def test_sigterm_ends_it_in_the_middle_of_a_reconnect(discord, serving):
    async with serving(discord) as bot:
        discord.greets = False
        await discord.ask_to_reconnect()
        await until(lambda: discord.handshakes == 2)
    assert "Stopping" in bot.log


async def test_a_process_runs_only_its_range_of_shards(discord, serving, monkeypatch):
    monkeypatch.setenv("DISCORD_SHARDS", "2/4")
    async with serving(discord):
        await discord.say("やあ")
        assert await discord.texts(1) == ["やあ"]
    assert (discord.shards, discord.commands) == ([[2, 4]], [])
