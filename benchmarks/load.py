"""Load on `bot run`, through each real client library, against the loopback stand-ins.

Run from the repository root: python -m benchmarks.load [--messages N] [--people N] [--echo]
"""

import argparse
import asyncio
import itertools
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import psutil

from bot.corpus.reading import read_path
from tests.standins.discord import Discord
from tests.standins.loopback import forbid_other_hosts
from tests.standins.server import BotProcess, until
from tests.standins.slack import Slack

STARTER = Path(__file__).parent.parent / "corpora" / "dbdc" / "starter"
PROMPTS = [request.text for each in read_path(STARTER).dialogues for request, _ in each.pairs()]
BURST = 2  # messages that a person sends without waiting, so that order can go wrong
REDELIVERED_SHARE = 0.05
RECONNECTS = 6
OVERLOAD = 3000


class Load:
    def __init__(self, platform, bot):
        self.platform, self.process = platform, psutil.Process(bot.process.pid)
        self.sent = {}  # by message id, in order: the person, and the time
        self.memory = []  # (replies so far, MiB)
        self.rng = random.Random(0)

    async def say(self, person):
        channel = self.platform.channels[person % len(self.platform.channels)]
        started = time.perf_counter()
        event = await self.platform.say(self.rng.choice(PROMPTS), str(person + 1), channel)
        self.sent[event["id"]] = person, started
        return event

    async def steady(self, messages, people, in_flight):
        """Keep `in_flight` messages unanswered, with redeliveries and forced reconnects."""
        platform, events = self.platform, []
        speakers = (person for person in itertools.cycle(range(people)) for _ in range(BURST))
        faults = {messages * (n + 1) // (RECONNECTS + 1): n for n in range(RECONNECTS)}
        for count, person in enumerate(itertools.islice(speakers, messages)):
            await until(lambda: len(self.sent) - len(platform.posts) < in_flight)
            events.append(await self.say(person))
            if self.rng.random() < REDELIVERED_SHARE:
                await platform.redeliver(self.rng.choice(events[-1000:]))
            if count in faults:
                await until(lambda: platform.socket is not None)
                if faults[count] == 0:
                    platform.cut_connection()
                else:
                    await platform.ask_to_reconnect()
            if count % 100 == 0:
                self.memory.append((count, self.process.memory_info().rss / 2**20))
        await self.settle()

    async def settle(self):
        """Wait until nothing has been posted for two seconds."""
        await until(lambda: self.platform.socket is not None)
        count = -1
        while count != len(self.platform.posts):
            count = len(self.platform.posts)
            await asyncio.sleep(2)

    def answers(self):
        return Counter(post.answers for post in self.platform.posts)

    def out_of_order(self):
        ids = defaultdict(list)
        for post in self.platform.posts:
            ids[self.sent[post.answers][0]].append(post.answers)
        return sum(each != sorted(each) for each in ids.values())

    def memory_at(self, share):
        return self.memory[round(share * (len(self.memory) - 1))][1]


async def measure(kind, options):
    with tempfile.TemporaryDirectory() as home:
        config = Path(home, "config.yaml")
        config.write_text("", "utf-8")  # the default limits
        environment = {"BOT_HOME": home, "BOT_CONFIG": str(config)}
        environment |= {"STANDIN_DELAY": "0"} if options.echo else {}
        async with kind() as platform, BotProcess([platform], **environment) as bot:
            await bot.connected()
            load = Load(platform, bot)
            await load.steady(options.messages, options.people, options.in_flight)
            return report_steady(load) & await overload(load, options.people)


def report_steady(load):
    posts, answers = load.platform.posts, load.answers()
    missed = len(load.sent) - len(answers)
    doubled, disordered = len(posts) - len(answers), load.out_of_order()
    seconds = posts[-1].at - min(started for _, started in load.sent.values())
    p50, p99 = np.percentile([post.at - load.sent[post.answers][1] for post in posts], [50, 99])
    memory = ", ".join(f"{load.memory_at(share):.0f}" for share in (0, 0.25, 0.5, 0.75, 1))
    print(
        f"{load.platform.name}: {len(load.sent)} messages, "
        f"{load.platform.connections - 1} reconnects"
    )
    print(f"  missed {missed}, answered twice {doubled}, conversations out of order {disordered}")
    print(f"  {len(posts) / seconds:.1f} replies/s; delay p50 {p50:.3f} s, p99 {p99:.3f} s")
    print(f"  MiB at the start and after each quarter: {memory}")
    return not (missed or doubled or disordered)


async def overload(load, first_person):
    """Send far more than the queue holds, all at once; then see that a newcomer is answered."""
    posts = load.platform.posts
    before = len(posts)
    for person in range(first_person, first_person + OVERLOAD):
        await load.say(person)
    await load.settle()
    answered = len(posts) - before
    event = await load.say(first_person + OVERLOAD)
    await until(lambda: posts[-1].answers == event["id"])
    delay = posts[-1].at - load.sent[event["id"]][1]
    print(
        f"  {OVERLOAD} at once: {answered} answered, {OVERLOAD - answered} shed; the next took "
        f"{delay * 1000:.0f} ms; {load.process.memory_info().rss / 2**20:.0f} MiB",
        flush=True,
    )
    return max(load.answers().values()) == 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=10_000)
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--in-flight", type=int, default=8, help="unanswered messages at a time")
    parser.add_argument("--echo", action="store_true", help="leave the model out")
    parser.add_argument("--only", choices=["discord", "slack"])
    options = parser.parse_args()
    forbid_other_hosts()
    kinds = [kind for kind in (Discord, Slack) if options.only in (None, kind.name)]
    passed = [asyncio.run(measure(kind, options)) for kind in kinds]
    sys.exit(not all(passed))
