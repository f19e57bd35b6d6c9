"""Discord, through discord.py."""

import logging
import os
import re
from typing import Any

import aiohttp
import discord
from discord import app_commands

from bot import UserError
from bot.serving.contract import (
    COMMANDS,
    Adapter,
    Command,
    ForbiddenError,
    Inbox,
    Message,
    SendError,
    read_token,
)

_PORTAL = "https://discord.com/developers/applications"
_FIND_TOKEN = f"Copy a token from {_PORTAL} > your app > Bot > Reset Token."
_MISSING_INTENT = (
    f"Answering in listed channels needs the Message Content Intent. Turn it on at {_PORTAL} > "
    "your app > Bot, or remove `serving.channels.discord` from the config."
)
_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, read_message_history=True
)
_BROADCAST = re.compile("@everyone|@here")
_MARKUP = re.compile(rf"<(?:@[!&]?|#|a?:\w+:)\d+>|{_BROADCAST.pattern}")
_SPECIAL = re.compile(r"[\\*_~`|<>\[\]]|^[#-]")

# Its only warnings here say that voice will not work.
logging.getLogger("discord.client").setLevel(logging.ERROR)


class DiscordAdapter(Adapter):
    max_length = 2000

    def __init__(self, reads_channels: bool) -> None:
        super().__init__(reads_channels)
        self._client = discord.AutoShardedClient(
            intents=discord.Intents(
                guilds=True, guild_messages=True, dm_messages=True, message_content=reads_channels
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,  # keep no message cache
            **_shards(),
        )
        self._started = False

    async def log_in(self) -> str:
        token = read_token("DISCORD_TOKEN", _FIND_TOKEN)
        self._started = True
        try:
            await self._client.login(token)
        except discord.LoginFailure as error:
            raise UserError(f"Discord refused DISCORD_TOKEN. {_FIND_TOKEN}") from error
        except (aiohttp.ClientError, OSError, discord.HTTPException) as error:
            raise UserError(
                f"Cannot reach Discord ({type(error).__name__}). Check the network."
            ) from error
        flags = self._client.application_flags
        if self.reads_channels and not (
            flags.gateway_message_content or flags.gateway_message_content_limited
        ):
            raise UserError(_MISSING_INTENT)
        invite = discord.utils.oauth_url(str(self._client.application_id), permissions=_PERMISSIONS)
        return f"logged in as {self._client.user}. Invite it with {invite}"

    async def listen(self, inbox: Inbox) -> None:
        @self._client.event
        async def on_message(message: discord.Message) -> None:
            is_talk = message.type in (discord.MessageType.default, discord.MessageType.reply)
            if is_talk and not message.author.bot and not message.webhook_id:
                inbox.receive(self._translate(message))

        tree = app_commands.CommandTree(self._client)
        for command in COMMANDS:
            tree.add_command(_slash_command(command, inbox))
        try:
            if 0 in (self._client.shard_ids or [0]):  # the commands belong to the whole app
                await tree.sync()
            await self._client.connect()
        except discord.PrivilegedIntentsRequired as error:
            raise UserError(_MISSING_INTENT) from error
        except (discord.DiscordException, aiohttp.ClientError) as error:
            cause = getattr(error, "code", type(error).__name__)
            raise UserError(
                f"Discord ended the connection ({cause}). Try `bot run discord --check`."
            ) from error

    async def send(self, message: Message, text: str) -> None:
        origin: discord.Message = message.origin
        try:
            reference = origin.to_reference(fail_if_not_exists=False)
            await origin.channel.send(text, reference=reference, suppress_embeds=True)
        except discord.Forbidden as error:
            raise ForbiddenError("403: let the bot send messages and read history there") from error
        except discord.HTTPException as error:
            raise SendError(f"HTTP {error.status}, code {error.code}") from error

    async def close(self) -> None:
        if self._started:  # a sharded client that never tried to log in cannot be closed
            await self._client.close()

    def escape(self, text: str) -> str:
        # `escape_markdown` spares links, mentions and timestamps, which should be text here too.
        return discord.utils.escape_mentions(_SPECIAL.sub(r"\\\g<0>", text))

    async def show_typing(self, message: Message) -> None:
        await message.origin.channel.typing()

    def _translate(self, message: discord.Message) -> Message:
        me, guild = self._client.user, message.guild
        answered = message.reference.resolved if message.reference else None
        is_direct = guild is None or me in message.mentions
        is_reply = isinstance(answered, discord.Message) and answered.author == me
        names_role = guild is not None and guild.self_role in message.role_mentions
        # Without the content intent, Discord sends only DMs and mentions with their text.
        is_withheld = not (message.content or is_direct or self.reads_channels)
        channel, thread = _place(message.channel)
        return Message(
            id=str(message.id),
            channel=channel,
            thread=thread,
            author=str(message.author.id),
            text=None if is_withheld else _MARKUP.sub(" ", message.content).strip(),
            addressed=is_direct or is_reply or names_role,
            broadcast=bool(_BROADCAST.search(message.content)),
            origin=message,
        )


def _shards() -> dict[str, Any]:
    """Read this process's range of shards. Without one, it runs as many as Discord advises."""
    if not (written := os.environ.get("DISCORD_SHARDS", "").strip()):
        return {}
    if found := re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?/(\d{1,5})", written):
        first, last, count = int(found[1]), int(found[2] or found[1]), int(found[3])
        if first <= last < count:
            return {"shard_ids": list(range(first, last + 1)), "shard_count": count}
    raise UserError("DISCORD_SHARDS is not a range. For the first four of 16 shards, write 0-3/16.")


def _place(channel: Any) -> tuple[str, str | None]:
    """Return the ids of the channel and, inside a thread, of the thread."""
    if isinstance(channel, discord.Thread):
        return str(channel.parent_id), str(channel.id)
    return str(channel.id), None


def _slash_command(command: Command, inbox: Inbox) -> app_commands.Command[Any, ..., None]:
    @app_commands.command(name=command, description=COMMANDS[command])
    async def carry_out(interaction: discord.Interaction) -> None:
        await interaction.response.defer(ephemeral=True)
        channel, _ = _place(interaction.channel)
        manages = interaction.guild_id is None or interaction.permissions.manage_channels
        answer = await inbox.command(command, channel, str(interaction.user.id), manages)
        await interaction.followup.send(answer, ephemeral=True)

    return carry_out
