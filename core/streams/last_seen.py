"""The accounts that this process has seen. They are stored together, so that no request pays for it."""

import asyncio
import time

from cachetools import TTLCache

from core.backend import Backend
from core.scheduling.lanes import Threads
from core.streams.hub import CROWD_PAUSE, Hub

LOOK_FOR_CALLERS_EVERY = 0.5
NOTED_EVERY = 15
REMEMBERED = 100_000
# Thousands at once would hold up moves.
NOTED_TOGETHER = 250


class LastSeenRecorder:
    """`callers` is the set to which each request's account is added."""

    def __init__(self, backend: Backend, hub: Hub, callers: set[str], threads: Threads) -> None:
        self._backend = backend
        self._hub = hub
        self._callers = callers
        self._threads = threads
        self._noted: TTLCache[str, bool] = TTLCache(REMEMBERED, NOTED_EVERY)
        self._count_listeners_at = 0.0

    async def note(self) -> None:
        here = set(self._callers)
        self._callers.clear()
        # A listener was a caller when it came, and there may be many.
        if time.monotonic() >= self._count_listeners_at:
            self._count_listeners_at = time.monotonic() + NOTED_EVERY / 3
            here.update(filter(None, (each.hold.account_id for each in self._hub.listeners)))
        accounts = list(here)
        for start in range(0, len(accounts), NOTED_TOGETHER):
            if due := [each for each in accounts[start : start + NOTED_TOGETHER] if each not in self._noted]:
                await self._threads.run(self._backend.note_seen, due)
                self._noted.update(dict.fromkeys(due, True))
            await asyncio.sleep(CROWD_PAUSE)
