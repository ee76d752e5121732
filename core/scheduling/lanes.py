"""The threads that run Django, and how callers take turns for them.

A request queues three times: behind its caller's others, then behind the other accounts at its address,
then for a thread. So a caller has one request in the second queue, and an address a few in the third.
"""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import cache, partial
from typing import Any, TypeVar

from cachetools import LRUCache
from django.conf import settings
from django.db import close_old_connections

from core.problems import Problem
from core.scheduling.group_commit import GroupCommit
from core.scheduling.requesters import Requester, counted

PASSWORD_LANE = "passwords"

# With this many requests in one queue, more are refused: first those that would start a game.
MOST_FOR_NEW_GAMES = 200
MOST = 1000
MOST_PASSWORDS = 200
LONGEST_WAIT = 10

# Taking turns is not enough: threads share the GIL, so a caller who is always running slows every other.
# After a burst, a caller gets this much of the process's time. Moves that take a game forward are free.
SHARE_OF_CPU = 0.25
BURST_SECONDS = 0.3
# What a request costs outside its thread.
OVERHEAD_SECONDS = 0.0002
CALLERS_REMEMBERED = 10_000

Result = TypeVar("Result")


class TooBusy(Problem):
    def __init__(self, most: int | None) -> None:
        detail = "Too many requests are waiting. Try again shortly."
        super().__init__("unavailable", detail, retry_after=1 if most in (1, MOST) else 5)


class Queues:
    """A queue for each key, which lets `at_once` through. An empty one is forgotten."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._gates: dict[str, asyncio.Semaphore] = {}
        self.lengths: dict[str, int] = {}

    @asynccontextmanager
    async def turn(self, key: str, most: int | None) -> AsyncIterator[None]:
        length = self.lengths.get(key, 0)
        if most is not None and length >= most:
            raise TooBusy(most)
        if not length:
            self._gates[key] = asyncio.Semaphore(self._at_once)
        gate, self.lengths[key] = self._gates[key], length + 1
        try:
            try:
                async with asyncio.timeout(LONGEST_WAIT) if most and gate.locked() else nullcontext():
                    await gate.acquire()
            except TimeoutError:
                raise TooBusy(most) from None
            try:
                yield
            finally:
                gate.release()
        finally:
            self.lengths[key] -= 1
            if not self.lengths[key]:
                del self.lengths[key], self._gates[key]


class CpuThrottle:
    """Makes a caller who has used more than their share of the CPU wait until it is paid off."""

    def __init__(self) -> None:
        self._paid_at: LRUCache[str, float] = LRUCache(CALLERS_REMEMBERED)

    def charge(self, caller: str, seconds: float = 0) -> None:
        if settings.RATE_LIMITS:
            now = time.monotonic()
            paid_at = max(self._paid_at.get(caller, now), now) + (seconds + OVERHEAD_SECONDS) / SHARE_OF_CPU
            # A rest is never long, however dear the last request was.
            self._paid_at[caller] = min(paid_at, now + BURST_SECONDS + 1)

    async def rest(self, caller: str) -> None:
        if (owed := self._paid_at.get(caller, 0) - time.monotonic() - BURST_SECONDS) > 0:
            await asyncio.sleep(owed)


class Threads:
    """First come, first served, each with one connection to Postgres. `load` counts those waiting too."""

    def __init__(self, name: str, count: int = 1) -> None:
        self._pool = ThreadPoolExecutor(count, name)
        self.load = 0

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        return (await self.run_timed(work, *arguments))[0]

    async def run_timed(self, work: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
        """The result, and the seconds of CPU that it took."""

        def timed() -> tuple[Result, float]:
            started = time.thread_time()
            close_old_connections()
            return work(*arguments), time.thread_time() - started

        self.load += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, timed)
        finally:
            self.load -= 1

    def stop(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class Lane:
    def __init__(self, name: str, threads: int, drafts: int = 4) -> None:
        self.threads = Threads(name, threads)
        self.throttle = CpuThrottle()
        self._by_address: Counter[str] = Counter()
        self.new_tokens = Queues(1)
        self.callers = Queues(1)
        # The accounts at one address never have every thread.
        self.addresses = Queues(max(threads - 1, 1))
        # Nor the whole event loop, for their drafts.
        self.drafts = Queues(drafts)
        self.group_commit = cache(partial(GroupCommit, self.threads.run))

    @asynccontextmanager
    async def callers_turn(self, requester: Requester, most: int | None = None) -> AsyncIterator[None]:
        """Only the caller can make this wait. With `most` it may refuse."""
        # A crowded address holds only so many requests in memory, but each caller may still have one waiting.
        crowded = most and self._by_address[requester.address] >= 2 * most
        with counted(self._by_address, requester):
            async with self.callers.turn(requester.caller, 1 if crowded else most):
                await self.throttle.rest(requester.caller)
                yield

    def turn_for_a_thread(
        self, requester: Requester, most: int | None = None
    ) -> AbstractAsyncContextManager[None]:
        """All new tokens at an address already share one turn, so they do not queue a second time."""
        return self.addresses.turn(requester.address, most) if requester.is_account else nullcontext()

    def waiting_at(self, address: str) -> int:
        return self.addresses.lengths.get(address, 0) + self.drafts.lengths.get(address, 0)

    async def run(self, requester: Requester, work: Callable[..., Result], *arguments: Any) -> Result:
        """Work for a request that was let in earlier, and so is not refused."""
        async with self.callers_turn(requester), self.turn_for_a_thread(requester):
            result, seconds = await self.threads.run_timed(work, *arguments)
            self.throttle.charge(requester.caller, seconds)
            return result


class Lanes:
    """No request waits behind one of another lane."""

    def __init__(self) -> None:
        self.moves = Lane("moves", 4, drafts=16)
        self.ordinary = Lane("django", 3)
        # For callers that take all the speed there is, as bots in a tournament do: see `Exchange.bulk`.
        self.bulk = Lane("bots", 3)
        # A password takes as long as ten shots.
        self.passwords = Lane(PASSWORD_LANE, 2)
        # What spectators need after each shot, and the parts of downloads.
        self.background = Lane("background", 1)
        self.readiness = Lane("readiness", 1)

    def stop(self) -> None:
        for lane in vars(self).values():
            lane.threads.stop()
