import pytest
import yaml

from bot.config import ServingLines
from tests.standins.server import BotProcess, until
from tests.standins.slack import ME
from tests.support import run_bot


async def test_a_mention_delivered_twice_starts_one_thread_that_goes_on(slack, serving):
    async with serving(slack):
        thread = (await slack.say("一"))["ts"]
        await slack.texts(1)
        await slack.say("横から", author="2", mention=False, thread_ts=thread)
        await slack.say("<@U2> どう?", mention=False, thread_ts=thread)
        await slack.say("二", mention=False, thread_ts=thread)
        await slack.say("別の枝", thread_ts="5.000100")
        await slack.texts(3)
        await slack.command("reset")
        await slack.say("三", thread_ts=thread)
        await slack.texts(4)
    assert [(post.answers, post.text) for post in slack.posts] == [
        (thread, "一"),
        (thread, "一、二"),
        ("5.000100", "別の枝"),
        (thread, "三"),
    ]


async def test_markup_is_stripped_before_unescaping(slack, serving):
    async with serving(slack):
        await slack.say(":smile: &lt;@U2&gt; <@U2> &amp;lt; <http://127.0.0.1|リンク> 10:30:45")
        assert await slack.texts(1) == ["&lt;@U2&gt; &amp;lt; リンク 10:30:45"]


async def test_acks_everything_and_answers_only_people(slack, serving):
    async with serving(slack) as bot:
        await slack.say("自分", user=ME, bot_id="BBOT")
        await slack.say("他のボット", bot_id="B2")
        await slack.say("編集", subtype="message_changed")
        await slack.say("再編集", edited={"user": "U1"})
        await slack.say("通知", dm=True, user="USLACKBOT")
        await slack.redeliver({"type": "reaction_added", "user": "U1"})
        await slack.say("写真", subtype="file_share")
        await until(lambda: slack.posts and not slack.unacked)
    assert await slack.texts(1) == ["写真"]
    assert "WARNING" not in bot.log


async def test_the_channels_creator_may_mute_and_other_words_get_help(slack, serving):
    async with serving(slack):
        assert await slack.command(" Mute ", author="CREATOR") == ServingLines().muted
        assert "/zatsudan reset: Forget" in await slack.command("what")


@pytest.mark.parametrize(("scope", "status"), [("chat:write", 1), ("users:read", 0)])
async def test_a_missing_scope_is_named(slack, scope, status):
    slack.scopes.remove(scope)
    async with BotProcess([slack], ["--check"]) as bot:
        assert await bot.exit_code() == status
    assert f"lacks the scopes {scope}" in bot.log


def test_the_manifest_needs_no_token():
    manifest = yaml.safe_load(run_bot("run", "slack", "--manifest").stdout)
    assert manifest["settings"]["socket_mode_enabled"]
    assert {"app_mention", "message.im"} <= set(
        manifest["settings"]["event_subscriptions"]["bot_events"]
    )


@pytest.mark.parametrize("variable", ["SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"])
async def test_a_revoked_token_stops_the_process(slack, variable):
    async with BotProcess([slack], STANDIN_TOKEN_CHECK="0.1") as bot:
        await bot.connected()
        slack.tokens = slack.tokens | {variable: "replaced"}
        slack.cut_connection()
        assert await bot.exit_code() == 1
    assert f"Error: Slack refused {variable}" in bot.log
