import contextlib
from pathlib import Path

import pytest

from tests.standins.discord import Discord
from tests.standins.server import BotProcess
from tests.standins.slack import Slack


@pytest.fixture
async def discord():
    async with Discord() as standin:
        yield standin


@pytest.fixture
async def slack():
    async with Slack() as standin:
        yield standin


@pytest.fixture(params=[Discord, Slack])
async def platform(request):
    async with request.param() as standin:
        yield standin


@pytest.fixture
def serving():
    """Start `bot run`. Unless `delay` is None, its model echoes the user's turns.

    Every run must stop cleanly, and keep tokens and the word 秘密 out of its log and its files.
    """

    @contextlib.asynccontextmanager
    async def start(*standins, config="", delay=0):
        Path("config.yaml").write_text(config, "utf-8")
        environment = {} if delay is None else {"STANDIN_DELAY": str(delay)}
        async with BotProcess(standins, **environment) as bot:
            await bot.connected()
            yield bot
        assert await bot.exit_code() == 0, bot.log
        assert not any(word in bot.log for word in ("secret", "秘密", "LeftLoopback", "Unclosed"))
        files = filter(Path.is_file, Path().rglob("*"))
        assert not any(
            "秘密".encode() in file.read_bytes() for file in files if file.stat().st_size < 10_000
        )

    return start
