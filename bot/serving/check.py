"""`bot run --check`: tries the model and each platform, and reports every fault it finds."""

from collections.abc import Awaitable, Mapping

from bot.config import Config
from bot.manager import Bot
from bot.serving.contract import Adapter
from bot.serving.state import open_state
from seq2seq.errors import UserError


async def check_all(adapters: Mapping[str, type[Adapter]], config: Config) -> bool:
    passed = [await _print_outcome("model", _try_model(config))]
    if config.store:
        passed.append(await _print_outcome("store", _try_store(config)))
    for name, kind in adapters.items():
        adapter = kind(config.serving.lists_channels(name))
        passed.append(await _print_outcome(name, adapter.log_in()))
        await adapter.close()
    return all(passed)


async def _try_model(config: Config) -> str:
    bot = Bot(config)
    replies = [f"{each} with {bot.reply_to([each])}" for each in ("こんにちは", "hello")]
    return f"{bot.model_name} answered {' and '.join(replies)}"


async def _try_store(config: Config) -> str:
    open_state(config).check()
    return "Redis answers"


async def _print_outcome(subject: str, attempt: Awaitable[str]) -> bool:
    try:
        print(f"ok      {subject}: {await attempt}")
    except UserError as error:
        print(f"FAILED  {subject}: {error}")
        return False
    return True
