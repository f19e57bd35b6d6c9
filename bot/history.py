"""What each conversation has said lately, kept in memory only."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from cachetools import TTLCache

from bot.config import HistorySettings
from bot.reply import Reply


class Conversation(NamedTuple):
    turns: Sequence[str] = ()  # those before `message`
    message: str = ""  # the user's latest
    reply: Reply | None = None
    refused: Sequence[str] = ()  # earlier tries at `reply`

    def said(self) -> list[str]:
        """Return every turn. An exchange that the model could not read would only confuse it."""
        if not self.reply or self.reply.source == "unreadable":
            return list(self.turns)
        return [*self.turns, self.message, self.reply.text]


def owner_of(key: Hashable) -> Hashable:
    return key[0] if isinstance(key, tuple) and key else key


class History:
    """Conversations, bounded in length, count and age."""

    def __init__(
        self, limits: HistorySettings, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._turns = limits.turns
        self._conversations = TTLCache[Hashable, Conversation](
            limits.conversations, limits.minutes * 60, clock
        )
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Conversation:
        with self._lock:
            return self._conversations.get(key, Conversation())

    def put(self, key: Hashable, conversation: Conversation) -> None:
        with self._lock:
            self._conversations[key] = conversation

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._conversations.pop(key, None)

    def forget_all(self, owner: Hashable) -> None:
        """Forget each conversation whose key is a tuple that starts with `owner`."""
        with self._lock:
            for key in [key for key in self._conversations if owner_of(key) == owner]:
                self._conversations.pop(key, None)

    def recent_turns(self, key: Hashable) -> list[str]:
        return self.trimmed(self.get(key))

    def trimmed(self, conversation: Conversation) -> list[str]:
        return conversation.said()[-self._turns :] if self._turns else []
