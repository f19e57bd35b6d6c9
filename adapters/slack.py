"""Slack, through slack-bolt in Socket Mode."""

import asyncio
import logging
import os
import re
from collections.abc import Awaitable
from importlib import resources
from typing import Any

import aiohttp
from cachetools import TTLCache
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncRespond
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot import UserError
from bot.serving.contract import (
    COMMANDS,
    Adapter,
    ForbiddenError,
    Inbox,
    Message,
    SendError,
    read_token,
)

_APPS = "https://api.slack.com/apps > your app"
_FIND_TOKEN = {
    "SLACK_BOT_TOKEN": f"Copy the xoxb- token from {_APPS} > Install App.",
    "SLACK_APP_TOKEN": f"Make an xapp- token (connections:write) at {_APPS} > Basic Information.",
}
_SCOPES = {"app_mentions:read", "chat:write", "im:history"}
_COMMAND_SCOPES = {"commands", "users:read", "channels:read", "groups:read"}
_REVOKED = ("invalid_auth", "token_revoked", "token_expired", "account_inactive")
_TOKEN_CHECK_SECONDS = 60.0
_FORBIDDEN = ("not_in_channel", "channel_not_found", "is_archived", "restricted_action")
_BROADCAST = re.compile(r"<!(?:channel|here|everyone)\b")
_MARKUP = re.compile(r"<[@#!][^<>]*>|:(?:[a-z][\w+-]*|\+1):", re.ASCII)
_LINK = re.compile(r"<(?:[^<>|]*\|)?([^<>]*)>")

# Bolt finds SLACK_BOT_TOKEN by itself, then warns that it was also given a client.
logging.getLogger("slack_bolt.AsyncApp").addFilter(lambda line: "As you gave" not in str(line.msg))


class SlackAdapter(Adapter):
    max_length = 3999

    def __init__(self, reads_channels: bool) -> None:
        super().__init__(reads_channels)
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30))
        self._web = AsyncWebClient(session=self._session)
        self._web.retry_handlers.append(AsyncRateLimitErrorRetryHandler(max_retry_count=5))
        # Slack has no reply to a single message. The nearest is to write on in a thread that
        # began with one's own message and the bot's answer: (channel, thread, author).
        self._own_threads: TTLCache[tuple[str, str | None, str], bool] = TTLCache(10_000, 3600)

    @classmethod
    def manifest(cls) -> str:
        return resources.files("adapters").joinpath("slack_manifest.yaml").read_text("utf-8")

    async def log_in(self) -> str:
        if "SLACK_CLIENT_ID" in os.environ and "SLACK_CLIENT_SECRET" in os.environ:
            raise UserError(
                "SLACK_CLIENT_ID and SLACK_CLIENT_SECRET put Bolt in OAuth mode, where the bot "
                "never replies. Unset them."
            )
        self._web.token, self._app_token = (read_token(*each) for each in _FIND_TOKEN.items())
        self._me = await _try_token("SLACK_BOT_TOKEN", self._web.auth_test())
        if not self._me.get("bot_id"):
            raise UserError(f"SLACK_BOT_TOKEN is not a bot's. {_FIND_TOKEN['SLACK_BOT_TOKEN']}")
        await self._try_app_token()
        note = self._check_scopes(self._me.headers.get("x-oauth-scopes"))
        return f"logged in as {self._me['user_id']}. /invite it to a channel to use it there.{note}"

    async def listen(self, inbox: Inbox) -> None:
        # Left to itself, Bolt asks Slack who it is for each early event, which reorders them.
        async def authorize() -> AuthorizeResult:
            return AuthorizeResult.from_auth_test_response(
                bot_token=self._web.token, auth_test_response=self._me
            )

        app = AsyncApp(
            client=AsyncWebClient(), authorize=authorize, request_verification_enabled=False
        )

        # Slack resends whatever no listener matches, so these match everything.
        @app.event(re.compile(""))
        async def on_event(event: dict[str, Any]) -> None:
            is_talk = event.get("subtype") in (None, "thread_broadcast", "file_share")
            is_new = "edited" not in event  # editing a mention sends it again
            is_person = not event.get("bot_id") and event.get("user", "USLACKBOT") != "USLACKBOT"
            if event["type"] in ("message", "app_mention") and is_talk and is_new and is_person:
                inbox.receive(self._translate(event))

        @app.command(re.compile(""))
        async def on_command(ack: AsyncAck, respond: AsyncRespond, command: dict[str, Any]) -> None:
            await ack()
            await respond(self.escape(await self._carry_out(command, inbox)))

        handler = AsyncSocketModeHandler(app, self._app_token, web_client=self._web)
        try:
            await handler.connect_async()
            while True:
                await asyncio.sleep(_TOKEN_CHECK_SECONDS)
                await self._stop_if_revoked(await handler.client.is_connected())
        finally:
            await handler.close_async()

    async def send(self, message: Message, text: str) -> None:
        try:
            await self._web.chat_postMessage(
                channel=message.channel,
                thread_ts=message.origin,
                text=text,
                mrkdwn=False,
                unfurl_links=False,
                unfurl_media=False,
            )
        except SlackApiError as error:
            code = _error_code(error)
            if code.startswith(_FORBIDDEN) or error.response.status_code == 403:
                raise ForbiddenError(f"{code}: /invite the bot and let it post there") from error
            raise SendError(code) from error
        if message.starts_thread and message.addressed:
            self._own_threads[message.channel, message.starts_thread, message.author] = True

    async def close(self) -> None:
        await self._session.close()

    def escape(self, text: str) -> str:
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    def _check_scopes(self, header: str | None) -> str:
        """Raise if the bot cannot talk; return a note if only its commands would fail."""
        if not header:
            return ""
        granted = set(header.replace(",", " ").split())
        essential = _SCOPES | (
            {"channels:history", "groups:history"} if self.reads_channels else set()
        )
        missing = ", ".join(sorted((essential | _COMMAND_SCOPES) - granted))
        fault = (
            f"The app lacks the scopes {missing}. Give it the manifest from "
            "`bot run slack --manifest`, and reinstall it."
        )
        if essential - granted:
            raise UserError(fault)
        return f" Its slash command will not fully work: {fault}" if missing else ""

    async def _stop_if_revoked(self, connected: bool) -> None:
        """The SDK retries a dead token for ever, which would leave a silent bot looking well."""
        try:
            await _try_token("SLACK_BOT_TOKEN", self._web.auth_test())
            if not connected:
                await self._try_app_token()
        except UserError as error:
            if (
                isinstance(cause := error.__cause__, SlackApiError)
                and _error_code(cause) in _REVOKED
            ):
                raise

    async def _try_app_token(self) -> None:
        await _try_token(
            "SLACK_APP_TOKEN", self._web.apps_connections_open(app_token=self._app_token)
        )

    def _translate(self, event: dict[str, Any]) -> Message:
        text, thread, me = event.get("text") or "", event.get("thread_ts"), self._me["user_id"]
        channel, author = event["channel"], event["user"]
        is_direct = event.get("channel_type") == "im"
        is_broadcast = bool(_BROADCAST.search(text))
        in_own_thread = (channel, thread, author) in self._own_threads
        is_reply = in_own_thread or event.get("parent_user_id") == me
        plain = _LINK.sub(r"\1", _MARKUP.sub(" ", text))
        return Message(
            id=event["ts"],
            channel=channel,
            thread=thread,
            starts_thread=None if thread else event["ts"],
            author=author,
            text=plain.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip(),
            addressed=is_direct
            or event["type"] == "app_mention"
            or bool(re.search(f"<@{me}[|>]", text))
            or (is_reply and "<@" not in text and not is_broadcast),
            broadcast=is_broadcast,
            origin=thread or event["ts"],
        )

    async def _carry_out(self, request: dict[str, Any], inbox: Inbox) -> str:
        command, channel, user = (
            request["text"].strip().lower(),
            request["channel_id"],
            request["user_id"],
        )
        if command not in COMMANDS:
            return "\n".join(
                f"{request['command']} {name}: {does}" for name, does in COMMANDS.items()
            )
        try:
            manages = command != "reset" and await self._manages(user, channel)
        except SlackApiError as error:
            return f"Slack would not say who manages this channel ({_error_code(error)})."
        return await inbox.command(command, channel, user, manages)

    async def _manages(self, user: str, channel: str) -> bool:
        """Workspace admins and the channel's creator do, and anyone in their own DM."""
        if channel.startswith("D") or (await self._web.users_info(user=user))["user"].get(
            "is_admin"
        ):
            return True
        return bool(
            (await self._web.conversations_info(channel=channel))["channel"].get("creator") == user
        )


async def _try_token(variable: str, call: Awaitable[AsyncSlackResponse]) -> AsyncSlackResponse:
    try:
        return await call
    except SlackApiError as error:
        raise UserError(
            f"Slack refused {variable} ({_error_code(error)}). {_FIND_TOKEN[variable]}"
        ) from error
    except (aiohttp.ClientError, OSError) as error:
        raise UserError(
            f"Cannot reach Slack ({type(error).__name__}). Check the network."
        ) from error


def _error_code(error: SlackApiError) -> str:
    data = getattr(error.response, "data", None)
    return str(data.get("error", "no reason given")) if isinstance(data, dict) else "not JSON"
