"""The loop's requests. None is retried on the spot, since that would hold up every other game."""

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
REST_SECONDS = 1.0
# Failures closer together than this are one outage, and get one warning.
QUIET_SECONDS = 10


class Errands:
    """Each has a name. One that fails for a passing reason rests, and is to be tried again once `free`.

    All but the held requests themselves happens on the loop's thread.
    """

    def __init__(self) -> None:
        self._held: set[str] = set()
        self._resting: dict[str, float] = {}
        self._replies: SimpleQueue[tuple[str, Callable[[], object]]] = SimpleQueue()
        self._failed_at = -math.inf

    def free(self, name: str) -> bool:
        return name not in self._held and name not in self._resting

    def rest(self, name: str, seconds: float) -> None:
        self._resting[name] = time.monotonic() + seconds

    def attempt(self, name: str, errand: Callable[[], object]) -> None:
        """Carry it out now, unless it is resting."""
        if not self.free(name):
            return
        try:
            errand()
        except SeaBattleError as error:
            if not is_temporary(error):
                raise
            if time.monotonic() > self._failed_at + QUIET_SECONDS:
                log.warning("%s Trying again.", error)
            self._failed_at = time.monotonic()
            asked = error.retry_after if isinstance(error, ApiError) else None
            # The jitter keeps a crowd of bots from coming back in the same instant.
            self.rest(name, (asked or 0) + REST_SECONDS * random.uniform(0.5, 1))

    def hold(self, name: str, request: Callable[[], T], then: Callable[[T], object]) -> None:
        """Wait for `request` on another thread, unless that is being done. `deliver` calls `then`."""

        def wait() -> None:
            try:
                self._replies.put((name, partial(then, request())))
            except Exception as error:
                self._replies.put((name, partial(_raise, error)))

        if self.free(name):
            self._held.add(name)
            # A daemon, so that Ctrl-C need not wait for the reply.
            threading.Thread(target=wait, daemon=True).start()

    def deliver(self, *, wait: bool) -> None:
        """Pass on the replies that have come. With `wait`, not before one has, or a rest has ended."""
        # Never for long, since on Windows Ctrl-C cannot break into the wait.
        seconds = min([1, *(until - time.monotonic() for until in self._resting.values())]) if wait else 0
        try:
            while True:
                name, reply = self._replies.get(timeout=max(seconds, 0))
                self._held.remove(name)
                self.attempt(name, reply)
                seconds = 0
        except Empty:
            now = time.monotonic()
            self._resting = {name: until for name, until in self._resting.items() if until > now}


def _raise(error: Exception) -> NoReturn:
    raise error
