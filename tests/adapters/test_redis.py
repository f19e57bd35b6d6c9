"""Two workers and a real redis-server. Each has its own stand-in, so a test can send to either."""

import asyncio
import contextlib
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest
import redis

from tests.standins.discord import Discord
from tests.standins.server import BotProcess, until
from tests.standins.slack import Slack
from tests.support import run_bot

KEY = "secret-" * 6


class Server:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.client = redis.Redis("127.0.0.1", self.port, password="secret", retry=None)
        self.url = f"redis://:secret@127.0.0.1:{self.port}"

    async def start(self):
        options = f"--port {self.port} --bind 127.0.0.1 --requirepass secret --rdbcompression no"
        self.process = subprocess.Popen(
            ["redis-server", *options.split()], stdout=subprocess.DEVNULL
        )
        await until(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with contextlib.suppress(redis.RedisError):
            return self.client.ping()


@pytest.fixture
async def server():
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    server = Server()
    await server.start()
    yield server
    server.stop()


@pytest.fixture(params=[Discord, Slack])
async def workers(request, server):
    """Yield the two stand-ins, and the two processes."""
    settings = {"STANDIN_DELAY": "0", "BOT_STORE": server.url, "BOT_STORE_KEY": KEY}
    async with request.param() as first, request.param() as second:
        second.ids = first.ids
        async with (
            BotProcess([first], BOT_HOME="one", **settings) as one,
            BotProcess([second], BOT_HOME="two", **settings) as two,
        ):
            await asyncio.gather(one.connected(), two.connected())
            yield first, second, one, two
    assert not any(word in one.log + two.log for word in ("secret", "秘密", "Traceback"))


async def ask(platform, text, **fields):
    count = len(platform.posts)
    await platform.say(text, **fields)
    return (await platform.texts(count + 1))[-1]


async def test_workers_share_messages_history_and_mutes_and_outlive_each_other(workers, server):
    first, second, one, _ = workers
    for person in range(30):
        await second.redeliver(await first.say(f"両方{person}", author=f"5{person}"))
    await until(lambda: len(first.posts + second.posts) >= 30)
    assert await ask(first, "秘密") == "秘密"
    assert await ask(second, "二") == "秘密、二"
    assert len(first.posts + second.posts) == 32

    server.client.save()
    snapshot = Path("dump.rdb").read_bytes()
    assert b"zatsudan:talk:" in snapshot
    assert not any(each.encode() in snapshot for each in ("秘密", "\\u79d8", KEY))
    assert all(0 < server.client.ttl(name) <= 3600 for name in server.client.scan_iter())

    await first.command("mute", channel=first.channels[1], manages=True)
    one.process.kill()
    await second.say("静かに", channel=second.channels[1])
    assert await ask(second, "三") == "秘密、二、三"
    await second.command("reset")
    assert await ask(second, "四") == "四"
    assert "静かに" not in await second.texts(0)


async def test_an_outage_costs_context_but_no_reply_and_no_mute(workers, server):
    first, second, one, _ = workers
    assert await ask(first, "一") == "一"
    server.stop()
    assert await ask(first, "二") == "二"
    await first.command("mute", channel=first.channels[1], manages=True)
    await server.start()
    await asyncio.sleep(2.1)
    assert await ask(first, "三") == "三"
    await second.say("静かに", channel=second.channels[1])
    assert await ask(second, "四") == "三、四"
    assert one.log.count("Redis is down") == one.log.count("Redis is back") == 1


async def test_a_reset_during_a_stall_is_carried_out_afterwards(workers, server):
    first, *_ = workers
    assert await ask(first, "一") == "一"
    server.process.send_signal(signal.SIGSTOP)
    await first.command("reset")
    server.process.send_signal(signal.SIGCONT)
    await asyncio.sleep(2.1)
    assert await ask(first, "二") == "二"


def test_a_store_needs_a_key_and_a_url():
    assert (
        "BOT_STORE_KEY" in run_bot("run", "slack", ok=False, BOT_STORE="redis://localhost").stderr
    )
    message = run_bot("run", "slack", ok=False, BOT_STORE="pw@host", BOT_STORE_KEY=KEY).stderr
    assert "not a Redis URL" in message
    assert "pw@" not in message
