"""Where serving keeps its state: in this process, or with `store` set, in Redis."""

from bot.config import Config
from bot.history import History
from bot.serving.ledger import Ledger
from seq2seq.errors import UserError


class State:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._mutes = config.data_folder / "muted"

    def history(self) -> History:
        return History(self._config.history)

    def ledger(self, platform: str) -> Ledger:
        return Ledger(self._mutes / platform)

    def check(self) -> None:
        """Raise `UserError` if it cannot be reached."""


def open_state(config: Config) -> State:
    if not config.store:
        return State(config)
    try:
        from bot.serving.redis_store import RedisStore
    except ImportError as error:
        raise UserError(
            "`store` needs the `redis` extra. Install it with `pip install redis cryptography`."
        ) from error
    return RedisStore(config, config.store.get_secret_value())
