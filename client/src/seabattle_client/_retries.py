"""Whether a failed request is sent again, and when."""

import logging
import random
import time
from http import HTTPStatus

import httpx

from seabattle_client.errors import ApiError, SeaBattleError, Unreachable

FIRST_PAUSE = 0.2
# Well under the shortest shot timer, so that a returning server finds its players back in time.
LONGEST_PAUSE = 3.0

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_NOT_CARRIED_OUT = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

log = logging.getLogger("seabattle_client")


def is_temporary(error: SeaBattleError) -> bool:
    """Whether the same request might succeed later."""
    if isinstance(error, ApiError):
        return error.status in _NOT_CARRIED_OUT or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return isinstance(error, Unreachable)


def _changed_nothing(error: SeaBattleError) -> bool:
    if isinstance(error, ApiError):
        return error.status in _NOT_CARRIED_OUT
    return isinstance(error.__cause__, _NEVER_SENT)


class Retries:
    """One run of failures, which may last for `retry_for` seconds from the first."""

    def __init__(self, retry_for: float, *, repeatable: bool = True) -> None:
        self._retry_for = retry_for
        self._repeatable = repeatable
        self._give_up_at: float | None = None
        self._pause = FIRST_PAUSE

    def wait_or_raise(self, error: SeaBattleError) -> None:
        if not is_temporary(error) or not (self._repeatable or _changed_nothing(error)):
            raise error
        first = self._give_up_at is None
        if self._give_up_at is None:
            self._give_up_at = time.monotonic() + self._retry_for
        asked = error.retry_after if isinstance(error, ApiError) else None
        # The jitter keeps a crowd of clients from coming back in the same instant.
        pause = (asked or 0) + self._pause * random.uniform(0.5, 1)
        if time.monotonic() + pause > self._give_up_at:
            raise error
        if first:
            log.warning("%s Trying again.", error)
        time.sleep(pause)
        self._pause = min(self._pause * 2, LONGEST_PAUSE)
