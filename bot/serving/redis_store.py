"""History, claims and mutes in Redis. While it is down, replies go on without it."""

import asyncio
import base64
import hmac
import json
import logging
import os
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import redis
from cryptography.fernet import Fernet, InvalidToken
from redis.backoff import NoBackoff
from redis.retry import Retry

from bot.config import Config, HistorySettings
from bot.history import Conversation, History, owner_of
from bot.serving.contract import Message
from bot.serving.gate import REDELIVERY_SECONDS
from bot.serving.ledger import Ledger
from bot.serving.state import State
from seq2seq.errors import UserError

logger = logging.getLogger(__name__)

_MAX_HISTORY_SECONDS = 3600
_TIMEOUT_SECONDS = 0.5
_RETRY_SECONDS = 2
_MIN_KEY_LENGTH = 32


class RedisStore(State):
    def __init__(self, config: Config, url: str) -> None:
        super().__init__(config)
        self._secret = os.environ.get("BOT_STORE_KEY", "").strip().encode()
        if len(self._secret) < _MIN_KEY_LENGTH:
            raise UserError(
                f"Set BOT_STORE_KEY to the same {_MIN_KEY_LENGTH} or more random characters in "
                "every process, such as from `openssl rand -hex 32`. It encrypts the history."
            )
        try:
            self._client = redis.Redis.from_url(
                url,
                socket_timeout=_TIMEOUT_SECONDS,
                socket_connect_timeout=_TIMEOUT_SECONDS,
                retry=Retry(NoBackoff(), 1),
            )
        except ValueError as error:
            raise UserError("`store` is not a Redis URL. Write it as redis://host:6379.") from error
        self._down_until = 0.0

    def history(self) -> History:
        return _RedisHistory(self, self._config.history)

    def ledger(self, platform: str) -> Ledger:
        return _RedisLedger(self, platform, self._mutes / platform)

    def check(self) -> None:
        try:
            self._client.ping()
        except redis.RedisError as error:
            raise UserError(
                f"Redis does not answer ({type(error).__name__}). Check `store`."
            ) from error

    def run(self, commands: Callable[[Any], object]) -> list[Any] | None:
        """Send the commands as one transaction. Return their results, or None in an outage."""
        if time.monotonic() < self._down_until:
            return None
        try:
            with self._client.pipeline() as pipeline:
                commands(pipeline)
                results = list(pipeline.execute())
        except redis.RedisError as error:
            if not self._down_until:
                logger.error("Redis is down (%s); answering without it.", type(error).__name__)
            self._down_until = time.monotonic() + _RETRY_SECONDS
            return None
        if self._down_until:
            logger.info("Redis is back.")
        self._down_until = 0
        return results

    def digest(self, *subject: object) -> bytes:
        return hmac.digest(self._secret, repr(subject).encode(), "sha256")

    def name(self, kind: str, *subject: object) -> str:
        """Name a key so that it does not show who or where it is about."""
        return f"zatsudan:{kind}:{self.digest(kind, *subject)[:16].hex()}"


class _RedisHistory(History):
    def __init__(self, store: RedisStore, limits: HistorySettings) -> None:
        super().__init__(limits)
        self._store = store
        self._undeleted: list[str] = []  # resets from during an outage
        self._cipher = Fernet(base64.urlsafe_b64encode(store.digest("cipher")))
        self._milliseconds = round(1000 * min(60 * limits.minutes, _MAX_HISTORY_SECONDS)) or 1

    def get(self, key: Hashable) -> Conversation:
        self._delete()
        found = self._store.run(lambda redis: redis.get(self._store.name("talk", key)))
        try:
            return Conversation(json.loads(self._cipher.decrypt(found[0] or b"")) if found else ())
        except InvalidToken:
            return Conversation()

    def put(self, key: Hashable, conversation: Conversation) -> None:
        turns = self.trimmed(conversation)
        sealed = self._cipher.encrypt(json.dumps(turns, ensure_ascii=False).encode())
        talk, index = self._store.name("talk", key), self._store.name("talks", owner_of(key))
        self._store.run(
            lambda redis: (
                redis.set(talk, sealed, px=self._milliseconds)
                .sadd(index, talk)
                .pexpire(index, self._milliseconds)
            )
        )

    def forget(self, key: Hashable) -> None:
        self._store.run(lambda redis: redis.delete(self._store.name("talk", key)))

    def forget_all(self, owner: Hashable) -> None:
        self._undeleted.append(self._store.name("talks", owner))
        self._delete()

    def _delete(self) -> None:
        def delete(index: str) -> object:
            found = self._store.run(lambda redis: redis.smembers(index))
            return found and self._store.run(lambda redis: redis.delete(index, *found[0]))

        self._undeleted = [index for index in self._undeleted if not delete(index)]


class _RedisLedger(Ledger):
    """Redis has the last word on mutes. The files remember it, for an outage or a lost database."""

    def __init__(self, store: RedisStore, platform: str, folder: Path) -> None:
        super().__init__(folder)
        self._store, self._platform = store, platform
        self._table = f"zatsudan:muted:{platform}"
        self._unsent: dict[str, int] = {}  # mutes and unmutes from during an outage

    async def claim(self, message: Message) -> bool:
        name = self._store.name("claim", self._platform, message.channel, message.id)
        token = os.urandom(8)  # tells our own claim from another's, if a stall made us retry
        found = await self._run(
            lambda redis: redis.set(name, token, nx=True, ex=REDELIVERY_SECONDS).get(name)
        )
        return found is None or bool(found[1] == token)

    async def is_muted(self, channel: str) -> bool:
        await self._send()
        found = await self._run(lambda redis: redis.hget(self._table, channel))
        if found == [None] and await super().is_muted(channel):
            await self.set_muted(channel, True)
        elif found and found[0] and (muted := found[0] == b"1") != await super().is_muted(channel):
            await super().set_muted(channel, muted)
        return await super().is_muted(channel)

    async def set_muted(self, channel: str, muted: bool) -> None:
        await super().set_muted(channel, muted)
        self._unsent[channel] = int(muted)
        await self._send()

    async def _send(self) -> None:
        changes = dict(self._unsent)
        if changes and await self._run(lambda redis: redis.hset(self._table, mapping=changes)):
            self._unsent = dict(self._unsent.items() - changes.items())

    async def _run(self, commands: Callable[[Any], object]) -> list[Any] | None:
        return await asyncio.to_thread(self._store.run, commands)
