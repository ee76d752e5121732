"""Blocking work for the event loop. Each thread keeps one connection to Postgres."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import close_old_connections

Result = TypeVar("Result")


class Threads:
    """First come, first served. `load` counts what is running or waiting."""

    def __init__(self, name: str, count: int = 1) -> None:
        self._pool = ThreadPoolExecutor(count, name)
        self.count = count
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
