"""The accounts that this process has seen. They are stored together, so that no request pays for it."""

from cachetools import TTLCache

from core.streams.backend import Backend
from core.streams.hub import Hub
from core.streams.lanes import Threads

LOOK_FOR_VISITORS_EVERY = 0.5
NOTED_EVERY = 15
REMEMBERED = 100_000


class Visitors:
    """`callers` is the set to which each request's account is added."""

    def __init__(self, backend: Backend, hub: Hub, callers: set[str], threads: Threads) -> None:
        self._backend = backend
        self._hub = hub
        self._callers = callers
        self._threads = threads
        self._noted: TTLCache[str, bool] = TTLCache(REMEMBERED, NOTED_EVERY)

    async def note(self) -> None:
        here = self._callers.union(filter(None, (each.hold.account_id for each in self._hub.listeners)))
        self._callers.clear()
        if due := here.difference(self._noted):
            await self._threads.run(self._backend.note_seen, due)
            self._noted.update(dict.fromkeys(due, True))
