"""Takes one platform's messages from arrival to reply."""

import asyncio
import contextlib
import functools
import logging
import random
from collections import Counter
from collections.abc import Callable
from weakref import WeakValueDictionary

from bot.config import Config
from bot.serving.contract import Adapter, Command, ForbiddenError, Message, SendError
from bot.serving.gate import Gate
from bot.serving.lanes import Lanes
from bot.serving.ledger import Ledger
from bot.serving.worker import Person, Worker

logger = logging.getLogger(__name__)

_TYPING_SECONDS = 0.5  # the longest that a reply waits for its typing notice to go first


class Dispatcher:
    """The `Inbox` of one adapter. `worker` and `lanes` are shared by all platforms."""

    def __init__(
        self,
        platform: str,
        adapter: Adapter,
        worker: Worker,
        lanes: Lanes,
        ledger: Ledger,
        config: Config,
    ) -> None:
        self.platform, self.adapter = platform, adapter
        self._worker, self._lanes = worker, lanes
        self._lines = config.serving.lines
        shares = config.serving.channels.get(platform, {})
        self._ledger = ledger
        self._gate = Gate(shares, config.serving.messages_per_minute)
        # One post at a time for each channel: a 429 or 403 then costs one request, not a crowd.
        self._turns_to_post = WeakValueDictionary[str, asyncio.Lock]()
        self.accepting = True
        self.outcomes: Counter[str] = Counter()

    def receive(self, message: Message) -> None:
        if not self.accepting or not self._gate.wants(message):
            return
        job = functools.partial(self._answer, message)
        if not self._gate.within_rate(message.author):
            self.outcomes["over the rate limit"] += 1
        elif not self._lanes.offer((self.platform, message.author), job):
            self.outcomes["dropped by the full queue"] += 1

    async def command(self, command: Command, channel: str, author: str, manages: bool) -> str:
        if command == "reset":
            forget = functools.partial(self._worker.reset, Person(self.platform, channel, author))
            await self._lanes.run_in_turn((self.platform, author), forget)
            return self._lines.reset
        if not manages:
            return self._lines.managers_only
        await self._ledger.set_muted(channel, command == "mute")
        return self._lines.muted if command == "mute" else self._lines.unmuted

    async def _answer(self, message: Message) -> None:
        try:
            if await self._may_speak(message) and await self._ledger.claim(message):
                await self._post(message, await self._compose(message))
        except Exception as error:  # one failed reply must not stop the others
            # Only SendError promises to hold no text; other errors may quote the message.
            cause = error if isinstance(error, SendError) else type(error).__name__
            logger.error("%s: no reply in channel %s (%s).", self.platform, message.channel, cause)
            self.outcomes["failed"] += 1

    async def _may_speak(self, message: Message) -> bool:
        return self._gate.may_speak(message) and not await self._ledger.is_muted(message.channel)

    async def _compose(self, message: Message) -> str:
        if message.text is None:
            return self._lines.mention_hint
        if not message.text:
            return random.choice(self._lines.greetings)
        reply, _ = await asyncio.gather(
            self._worker.reply(self.platform, message, message.text), self._show_typing(message)
        )
        return reply

    async def _show_typing(self, message: Message) -> None:
        with contextlib.suppress(Exception):  # a nicety; `send` reports any real trouble
            await asyncio.wait_for(self.adapter.show_typing(message), _TYPING_SECONDS)

    async def _post(self, message: Message, text: str) -> None:
        async with self._turns_to_post.setdefault(
            message.thread or message.channel, asyncio.Lock()
        ):
            if not await self._may_speak(message):
                return
            try:
                for piece in fit(text, self.adapter.escape, self.adapter.max_length):
                    await self.adapter.send(message, piece)
            except ForbiddenError as error:
                self._gate.back_off(message)
                raise SendError(f"{error}; staying quiet there for ten minutes") from error
        self.outcomes["answered"] += 1


def fit(text: str, escape: Callable[[str], str], limit: int) -> list[str]:
    """Split `text` into escaped, non-blank pieces of at most `limit`, never inside an escape."""
    escaped = escape(text)
    if len(escaped) <= limit:
        return [escaped] if escaped.strip() else []
    middle = len(text) // 2
    return fit(text[:middle], escape, limit) + fit(text[middle:], escape, limit)
