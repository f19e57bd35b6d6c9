"""What the two stand-ins share, and the bot's process."""

import asyncio
import contextlib
import itertools
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

from aiohttp import web


class Post(NamedTuple):
    channel: str
    answers: str  # the id of the message that it answers, or on Slack of the thread
    text: str
    body: dict
    at: float


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


class StandIn:
    """A loopback server that speaks a platform's protocol, and records what the bot does."""

    def __init__(self):
        self.posts = []
        self.refused = []  # the channel of each post that was refused
        self.forbidden = set()  # channels
        self.rate_limits = 0  # how many of the next posts get a 429
        self.command_answers = []
        self.connections = 0
        self.socket = None
        self.ids = itertools.count(10**17)

    async def __aenter__(self):
        app = web.Application()
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def texts(self, count):
        """Wait for `count` posts, and return the text of all."""
        await until(lambda: len(self.posts) >= count)
        return [post.text for post in self.posts]

    def take_post(self, channel, answers, text, body):
        """Record a post, and return the HTTP status that it deserves."""
        if channel in self.forbidden or self.rate_limits:
            self.refused.append(channel)
            self.rate_limits -= channel not in self.forbidden
            return 403 if channel in self.forbidden else 429
        if not text.strip() or len(text) > self.max_length:
            return 400
        self.posts.append(Post(channel, answers, text, body, time.perf_counter()))
        return 200

    async def emit(self, frame):
        with contextlib.suppress(ConnectionError):
            if self.socket is not None:
                await self.socket.send_json(frame)

    def cut_connection(self):
        self.socket = None
        self.transport.abort()


class BotProcess:
    """`bot run`, as a child process."""

    def __init__(self, standins, arguments=(), **environment):
        self._standins, self.log = standins, ""
        self._arguments = ["run", *(standin.name for standin in standins), *arguments]
        self._environment = {
            k: v for k, v in os.environ.items() if not k.upper().endswith("_PROXY")
        }
        self._environment["PYTHONPATH"] = str(Path(__file__).parents[2])
        for standin in standins:
            self._environment |= standin.tokens
            self._environment[f"STANDIN_{standin.name.upper()}"] = f"http://{standin.address}"
        self._environment |= environment

    async def __aenter__(self):
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.standins.launch", *self._arguments),
            env=self._environment,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reader = asyncio.create_task(self._read_log())
        return self

    async def __aexit__(self, *_):
        if self.process.returncode is None:
            self.process.terminate()
        try:
            await self.exit_code()
        finally:
            if self.process.returncode is None:
                self.process.kill()

    async def connected(self):
        await until(
            lambda: self._reader.done() or all(s.socket is not None for s in self._standins)
        )
        assert not self._reader.done(), self.log

    async def exit_code(self):
        await asyncio.wait_for(asyncio.shield(self._reader), 60)
        return await self.process.wait()

    async def _read_log(self):
        async for line in self.process.stdout:
            self.log += line.decode()
