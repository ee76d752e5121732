"""Keeps this process's presence rows true to its open streams."""

from contextlib import suppress

from django.db import Error as DatabaseError

from core.backend import PresenceStore
from core.ids import new_id
from core.problems import Problem, unavailable
from core.scheduling.lanes import Lane, Threads
from core.scheduling.requesters import Requester
from core.streams.hub import Hub
from core.streams.listener import Listener

RENEW_EVERY = 2


class PresenceKeeper:
    """Streams come and go in their callers' turns. The lease is kept on `upkeep`, which no crowd fills."""

    def __init__(self, store: PresenceStore, hub: Hub, lane: Lane, upkeep: Threads) -> None:
        self._store = store
        self._hub = hub
        self._lane = lane
        self._upkeep = upkeep
        self._process_id: str | None = None
        self._rows: dict[Listener, tuple[str, str]] = {}
        self._left_behind: list[tuple[Requester, str, str]] = []
        self.leaving = False

    async def arrive(self, listener: Listener) -> None:
        """Count the stream as presence, if its view says so. `depart` must follow, even on failure."""
        game_id, account_id = listener.hold.presence_in, listener.hold.account_id
        if game_id is None or account_id is None:
            return
        if self._process_id is None:
            raise unavailable()
        # Noted first, since an opening that fails may have been committed all the same.
        stream_id, _ = self._rows[listener] = new_id(), game_id
        try:
            row = stream_id, game_id, account_id, self._process_id
            await self._lane.run(listener.requester, self._store.open_stream, *row)
        except DatabaseError:
            raise unavailable() from None

    async def depart(self, listener: Listener) -> None:
        if (row := self._rows.pop(listener, None)) and not self.leaving:
            await self._close(listener.requester, *row)

    async def _close(self, requester: Requester, stream_id: str, game_id: str) -> None:
        try:
            await self._lane.run(requester, self._store.close_stream, stream_id, game_id)
        except DatabaseError:
            self._left_behind.append((requester, stream_id, game_id))
        except Problem:
            pass  # Its game cannot be read. The row goes when the sweep or staff reach that game.

    async def renew(self) -> None:
        listeners = self._hub.listeners
        if self._process_id and not await self._upkeep.run(
            self._store.renew_lease, self._process_id, len(listeners)
        ):
            # The players' streams no longer count. Their clients will open others that do.
            self._process_id = None
            for listener in self._rows:
                listener.close()
        if self._process_id is None:
            process_id = new_id()
            await self._upkeep.run(self._store.take_lease, process_id)
            self._process_id = process_id

    async def tidy(self) -> None:
        """Remove the rows of streams that closed while Postgres was down."""
        left_behind, self._left_behind = self._left_behind, []
        for row in left_behind:
            await self._close(*row)

    async def has_company(self) -> bool:
        """Whether another web process is running."""
        return await self._upkeep.run(self._store.others_are_running, self._process_id)

    def abandon_lease(self) -> None:
        """For streams that are about to be sent elsewhere. Their rows count until the lease lapses."""
        self._process_id = None
        self._rows.clear()
        self._left_behind.clear()

    async def give_up(self) -> None:
        """The rows count for one more lease, in which their players can reach another process."""
        if self._process_id:
            with suppress(DatabaseError):
                await self._upkeep.run(self._store.give_up_lease, self._process_id)
