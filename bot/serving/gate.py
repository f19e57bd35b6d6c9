"""Decides whether the bot should speak."""

import random
import time
from collections.abc import Callable, Mapping

from cachetools import TTLCache

from bot.serving.contract import Message

_REMEMBERED = 20_000
REDELIVERY_SECONDS = 15 * 60  # Slack's last retry comes after about five minutes
_BACK_OFF_SECONDS = 10 * 60


class Gate:
    """One platform's duplicates, back-offs, listed channels and rate limits."""

    def __init__(
        self,
        shares: Mapping[str, float],
        messages_per_minute: int,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._shares, self._clock = shares, clock
        self._messages_per_minute = messages_per_minute
        self._seen = TTLCache[tuple[str, str], bool](_REMEMBERED, REDELIVERY_SECONDS, clock)
        self._forbidden = TTLCache[tuple[str, str | None], bool](
            _REMEMBERED, _BACK_OFF_SECONDS, clock
        )
        self._answered_at = TTLCache[str, list[float]](_REMEMBERED, 60, clock)

    def wants(self, message: Message) -> bool:
        """Say whether to answer. Only a message's first delivery can be wanted."""
        share = self._share(message)
        if not share or (message.channel, message.id) in self._seen:
            return False
        self._seen[message.channel, message.id] = True
        # Drawn from the id, so that every process that gets the message decides alike.
        return self.may_speak(message) and random.Random(message.id).random() < share

    def may_speak(self, message: Message) -> bool:
        return (message.channel, message.thread) not in self._forbidden

    def back_off(self, message: Message) -> None:
        self._forbidden[message.channel, message.thread] = True

    def within_rate(self, author: str) -> bool:
        """Count one more message from `author`, unless that would pass the limit."""
        now = self._clock()
        recent = [then for then in self._answered_at.get(author, []) if now - then < 60]
        if len(recent) >= self._messages_per_minute:
            return False
        self._answered_at[author] = [*recent, now]
        return True

    def _share(self, message: Message) -> float:
        if message.addressed:
            return 1
        if message.broadcast or not message.text:
            return 0
        return self._shares.get(message.thread or "", self._shares.get(message.channel, 0))
