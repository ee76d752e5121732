"""The loop's requests. One that fails is retried later, since waiting for it would hold up other games."""

import math
import random
import threading
import time
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import NoReturn, TypeVar

from seabattle_client._retries import is_temporary, log
from seabattle_client.errors import ApiError, SeaBattleError

T = TypeVar("T")

# Well under the shortest shot timer, so that a returning server finds its players back in time.
RETRY_SECONDS = 1.0
# Failures closer together than this are one outage, and get one warning.
QUIET_SECONDS = 10


class RequestScheduler:
    """Runs requests, each under a name such as "queue" or "move GAME_ID".

    When one fails for a temporary reason, its name is postponed. The loop asks for it again on every pass,
    and is ignored until the delay is over. Long polls wait on threads of their own. Everything else,
    including the handling of their replies, runs on the loop's thread.
    """

    def __init__(self) -> None:
        self._polling: set[str] = set()
        self._postponed: dict[str, float] = {}
        self._replies: SimpleQueue[tuple[str, Callable[[], object]]] = SimpleQueue()
        self._failed_at = -math.inf

    def is_ready(self, name: str) -> bool:
        return name not in self._polling and name not in self._postponed

    def postpone(self, name: str, seconds: float) -> None:
        self._postponed[name] = time.monotonic() + seconds

    def attempt(self, name: str, request: Callable[[], object]) -> None:
        """Run it now, unless its name is postponed or has a long poll under way."""
        if not self.is_ready(name):
            return
        try:
            request()
        except SeaBattleError as error:
            if not is_temporary(error):
                raise
            if time.monotonic() > self._failed_at + QUIET_SECONDS:
                log.warning("%s Trying again.", error)
            self._failed_at = time.monotonic()
            asked = error.retry_after if isinstance(error, ApiError) else None
            # The jitter keeps a crowd of bots from coming back in the same instant.
            self.postpone(name, (asked or 0) + RETRY_SECONDS * random.uniform(0.5, 1))

    def long_poll(self, name: str, request: Callable[[], T], then: Callable[[T], object]) -> None:
        """Start `request` on another thread, if its name is ready. `deliver` passes the reply to `then`."""

        def wait() -> None:
            try:
                self._replies.put((name, partial(then, request())))
            except Exception as error:
                self._replies.put((name, partial(_raise, error)))

        if self.is_ready(name):
            self._polling.add(name)
            # A daemon, so that Ctrl-C need not wait for the reply.
            threading.Thread(target=wait, daemon=True).start()

    def deliver(self, *, wait: bool) -> None:
        """Handle the long polls' replies. With `wait`, first block until one comes or a delay is over."""
        # Never for long, since on Windows Ctrl-C cannot break into the wait.
        seconds = min([1, *(until - time.monotonic() for until in self._postponed.values())]) if wait else 0
        try:
            while True:
                name, reply = self._replies.get(timeout=max(seconds, 0))
                self._polling.remove(name)
                self.attempt(name, reply)
                seconds = 0
        except Empty:
            now = time.monotonic()
            self._postponed = {name: until for name, until in self._postponed.items() if until > now}


def _raise(error: Exception) -> NoReturn:
    raise error
