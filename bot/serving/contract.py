"""What a platform adapter gives the shared service, and what it may ask of it."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol

from seq2seq.errors import UserError

Command = Literal["reset", "mute", "unmute"]
COMMANDS: dict[Command, str] = {
    "reset": "Forget what you and the bot have said in this channel",
    "mute": "Silence the bot in this channel",
    "unmute": "Let the bot speak in this channel again",
}


@dataclass(frozen=True)
class Message:
    """A person's message. Adapters drop those of bots, webhooks and the platform itself."""

    id: str  # unique within the channel, and the same on a redelivery
    channel: str  # in a thread, the channel that holds it
    author: str
    text: str | None = field(repr=False)  # without markup; None where the platform withheld it
    addressed: bool  # a mention of the bot, a reply to it, or a direct message
    thread: str | None = None
    starts_thread: str | None = None  # the thread that answering this message will start
    broadcast: bool = False  # it holds @everyone or the like
    origin: Any = field(default=None, repr=False)  # whatever the adapter needs to answer it


class Inbox(Protocol):
    def receive(self, message: Message) -> None:
        """Hand over a message, in order of arrival. Returns at once."""

    async def command(self, command: Command, channel: str, author: str, manages: bool) -> str:
        """Carry out a slash command, and return what to tell the person who gave it."""


class SendError(Exception):
    """The platform refused a reply. The message is logged: give a status, never a payload."""


class ForbiddenError(SendError):
    """The bot may not speak in that channel or thread."""


class Adapter(ABC):
    """Registered in the `zatsudan.adapters` entry-point group, under its name in `bot run`."""

    max_length: ClassVar[int]  # of a message, after `escape`

    def __init__(self, reads_channels: bool) -> None:
        self.reads_channels = reads_channels  # whether it needs messages not addressed to the bot

    @classmethod
    def manifest(cls) -> str | None:
        """Return the file that sets the app up, on a platform that has one."""
        return None

    @abstractmethod
    async def log_in(self) -> str:
        """Check tokens and permissions. Return a line for the operator, or raise `UserError`."""

    @abstractmethod
    async def listen(self, inbox: Inbox) -> None:
        """Feed the inbox, reconnecting as needed, until cancelled. `send` must outlive this."""

    @abstractmethod
    async def send(self, message: Message, text: str) -> None:
        """Answer `message` with already escaped `text`, pinging nobody."""

    @abstractmethod
    async def close(self) -> None:
        """Release connections. Called even if `log_in` failed."""

    def escape(self, text: str) -> str:
        """Make `text` show as it is written."""
        return text

    async def show_typing(self, message: Message) -> None:  # noqa: B027 (optional)
        """Show that an answer is coming, on a platform that can."""


def read_token(variable: str, where_to_find: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not token or not token.isascii() or not token.isprintable():
        problem = "holds characters that no token has" if token else "is not set"
        raise UserError(f"{variable} {problem}. {where_to_find}")
    return token
