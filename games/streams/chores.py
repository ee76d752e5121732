"""Database work for the event loop, on threads that requests cannot crowd out."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class Chores:
    def __init__(self, name: str, threads: int = 1) -> None:
        self._threads = ThreadPoolExecutor(threads, name)

    async def run(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        def on_a_live_connection() -> Result:
            close_old_connections()
            return work(*args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._threads, on_a_live_connection)

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


async def repeat(seconds: float, step: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await step()
        except (OperationalError, InterfaceError) as error:
            logger.info("Waiting for Postgres: %s", error)
        except Exception:
            logger.exception("A periodic step failed")
        await asyncio.sleep(seconds)
