"""The state that serving keeps, as one process alone keeps it. `redis_store` shares it."""

from pathlib import Path
from urllib.parse import quote, unquote

from bot.config import Config
from bot.history import History
from bot.serving.contract import Message
from seq2seq.errors import UserError


class Ledger:
    """A platform's muted channels, as an empty file each, so that no write can be torn."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._muted = {unquote(file.name) for file in folder.glob("*")}

    async def claim(self, message: Message) -> bool:
        """Say whether answering falls to this process."""
        return True

    async def is_muted(self, channel: str) -> bool:
        return channel in self._muted

    async def set_muted(self, channel: str, muted: bool) -> None:
        file = self._folder / quote(channel, safe="")
        if muted:
            self._folder.mkdir(parents=True, exist_ok=True)
            file.touch()
            self._muted.add(channel)
        else:
            file.unlink(missing_ok=True)
            self._muted.discard(channel)


class Store:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._mutes = config.data_folder / "muted"

    def history(self) -> History:
        return History(self._config.history)

    def ledger(self, platform: str) -> Ledger:
        return Ledger(self._mutes / platform)

    def check(self) -> str:
        return "kept in this process"


def open_store(config: Config) -> Store:
    if not config.store:
        return Store(config)
    try:
        from bot.serving.redis_store import RedisStore
    except ImportError as error:
        raise UserError(
            "`store` needs the `redis` extra. Install it with `pip install redis cryptography`."
        ) from error
    return RedisStore(config, config.store.get_secret_value())
