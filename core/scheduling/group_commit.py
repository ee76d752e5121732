"""Commits the drafts that are waiting, together. A lone one goes at once."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from core.drafts import Commit

# A batch gathers while the one before is being committed, but no longer than this.
GATHER_SECONDS = 0.02


class GroupCommit:
    """`run` calls a function on a thread."""

    def __init__(self, run: Callable[..., Awaitable[Any]], commit: Commit) -> None:
        self._run, self._commit = run, commit
        self._gathered: list[tuple[Any, asyncio.Future[bool]]] = []
        self._under_way: set[asyncio.Task[None]] = set()
        self._timer: asyncio.Handle | None = None

    def add(self, write: Any) -> "asyncio.Future[bool]":
        """Whether it went in. If that raises, nobody knows."""
        loop = asyncio.get_running_loop()
        if not self._gathered:
            self._timer = (
                loop.call_later(GATHER_SECONDS, self._send) if self._under_way else loop.call_soon(self._send)
            )
        self._gathered.append((write, outcome := loop.create_future()))
        return outcome

    def _send(self) -> None:
        if self._gathered and self._timer:
            self._timer.cancel()
            batch, self._gathered = self._gathered, []
            self._under_way.add(task := asyncio.create_task(self._commit_all(batch)))
            task.add_done_callback(self._under_way.remove)

    async def _commit_all(self, batch: list[tuple[Any, "asyncio.Future[bool]"]]) -> None:
        try:
            went_in = await self._run(self._commit, [write for write, _ in batch])
            for (_, outcome), result in zip(batch, went_in, strict=True):
                if not outcome.done():  # Its request may have been cancelled.
                    outcome.set_result(result)
        except Exception as error:
            for _, outcome in batch:
                if not outcome.done():
                    outcome.set_exception(error)
        self._send()
