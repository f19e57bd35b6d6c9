"""A bounded queue that keeps each person's work in order, and no person behind another's."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Hashable

Job = Callable[[], Awaitable[None]]


class Lanes:
    """Each lane runs one job at a time, so a full lane competes for the model like a short one."""

    def __init__(self, capacity: int, lane_capacity: int) -> None:
        self._capacity, self._lane_capacity = capacity, lane_capacity
        self._lanes: dict[Hashable, deque[Job]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.waiting = 0

    def offer(self, key: Hashable, job: Job) -> bool:
        """Queue `job`, which must not raise, or return False if there is no room."""
        queued = len(self._lanes.get(key, ()))
        # Half of the room is kept for people with nothing queued, so floods cannot fill it all.
        room = self._capacity / 2 if queued else self._capacity
        if self.waiting >= room or queued >= self._lane_capacity:
            return False
        self._append(key, job)
        return True

    async def run_in_turn(self, key: Hashable, job: Job) -> None:
        """Run `job` after the lane's earlier ones, however full the queue is, and wait for it."""
        done = asyncio.Event()

        async def run() -> None:
            await job()
            done.set()

        self._append(key, run)
        await done.wait()

    async def finish(self, seconds: float) -> None:
        """Wait up to `seconds` for the queued jobs, then cancel the rest."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)
        for task in self._tasks:
            task.cancel()

    def _append(self, key: Hashable, job: Job) -> None:
        if key not in self._lanes:
            self._lanes[key] = deque()
            task = asyncio.create_task(self._work(key))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._lanes[key].append(job)
        self.waiting += 1

    async def _work(self, key: Hashable) -> None:
        lane = self._lanes[key]
        while lane:
            await lane[0]()
            lane.popleft()
            self.waiting -= 1
        del self._lanes[key]
