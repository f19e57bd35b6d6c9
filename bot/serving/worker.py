"""Runs the bot on a thread of its own, so that heartbeats and acks never wait for the model."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from bot.manager import Bot
from bot.serving.contract import Message
from seq2seq.errors import UserError

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

_MODEL_POLL_SECONDS = 2


class Person(NamedTuple):
    """Someone in one channel. With a thread, or None, it names a conversation."""

    platform: str
    channel: str
    author: str


class Worker:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def reply(self, platform: str, message: Message, text: str) -> str:
        person = Person(platform, message.channel, message.author)

        def answer() -> str:
            reply = self._bot.reply(text, (person, message.thread))
            if message.starts_thread:
                self._bot.branch((person, message.thread), (person, message.starts_thread))
            return reply

        return await self._run(answer)

    async def reset(self, person: Person) -> None:
        """Forget the person's talk in the channel and in its threads."""
        await self._run(lambda: self._bot.history.forget_all(person))

    async def follow_current_model(self) -> None:
        """Switch whenever another model becomes current, unless it is broken."""
        complaint = None
        while True:
            await asyncio.sleep(_MODEL_POLL_SECONDS)
            try:
                if await self._run(self._bot.refresh):
                    logger.info("Now serving %s.", self._bot.model_name)
                complaint = None
            except (UserError, OSError) as error:
                if complaint != str(error):
                    logger.error("Still serving %s. %s", self._bot.model_name, error)
                complaint = str(error)

    async def _run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)
