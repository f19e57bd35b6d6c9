"""Starts the platforms around one model, keeps them running, and stops them cleanly."""

import asyncio
import logging
import signal
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack

from bot.config import Config
from bot.manager import Bot
from bot.serving.contract import Adapter
from bot.serving.dispatcher import Dispatcher
from bot.serving.lanes import Lanes
from bot.serving.state import open_state
from bot.serving.worker import Worker

logger = logging.getLogger(__name__)

_FINISH_SECONDS = 30
_REPORT_SECONDS = 60


async def serve(adapters: Mapping[str, type[Adapter]], config: Config) -> None:
    """Serve until SIGTERM or Ctrl-C, or until a platform fails for good."""
    store = open_state(config)
    bot = Bot(config, history=store.history())
    worker = Worker(bot)
    lanes = Lanes(config.serving.queue_size, config.serving.messages_per_minute)
    platforms = [
        Dispatcher(
            name,
            kind(config.serving.lists_channels(name)),
            worker,
            lanes,
            store.ledger(name),
            config,
        )
        for name, kind in adapters.items()
    ]
    async with AsyncExitStack() as connections:
        for platform in platforms:
            connections.push_async_callback(platform.adapter.close)
        for platform in platforms:
            logger.info("%s: %s", platform.platform, await platform.adapter.log_in())
        duties = [platform.adapter.listen(platform) for platform in platforms]
        duties += [worker.follow_current_model(), _keep_reporting(platforms)]
        tasks = [asyncio.create_task(duty) for duty in duties] + [_stop_signal()]
        logger.info("Serving %s. Ctrl-C stops.", bot.model_name)
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for platform in platforms:
            platform.accepting = False
        for task in tasks:
            task.cancel()
        logger.info("Stopping, after the %d replies under way.", lanes.waiting)
        await lanes.finish(_FINISH_SECONDS)
        # Bounded, because a client library that is reconnecting may swallow the cancellation.
        await asyncio.wait(tasks, timeout=2)
        if lanes.waiting:
            logger.warning("Gave up on %d replies after %d s.", lanes.waiting, _FINISH_SECONDS)
        _report(platforms)
        for task in ended:
            task.result()


def _stop_signal() -> asyncio.Task[object]:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Not `loop.add_signal_handler`, which Windows lacks.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return asyncio.create_task(stop.wait())


async def _keep_reporting(platforms: Sequence[Dispatcher]) -> None:
    while True:
        await asyncio.sleep(_REPORT_SECONDS)
        _report(platforms)


def _report(platforms: Sequence[Dispatcher]) -> None:
    for platform in platforms:
        if platform.outcomes:
            counts = ", ".join(f"{count} {what}" for what, count in platform.outcomes.items())
            logger.info("%s: %s.", platform.platform, counts)
            platform.outcomes.clear()
