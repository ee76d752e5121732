"""Redis only wakes and counts, so nothing may wait long for it or fail without it."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import kombu.exceptions
import redis
from django.conf import settings

TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
SKIP_SECONDS = 2

Result = TypeVar("Result")
logger = logging.getLogger(__name__)
_skip_until = 0.0


def client() -> redis.Redis:
    return _client(settings.REDIS_URL)


@cache
def _client(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, **TIMEOUTS)


def attempt(call: Callable[[], Result]) -> Result | None:
    """The call's result, or None without Redis. After an error this process skips Redis for a while."""
    global _skip_until
    if time.monotonic() < _skip_until:
        return None
    try:
        return call()
    except (redis.RedisError, kombu.exceptions.OperationalError, OSError) as error:
        _skip_until = time.monotonic() + SKIP_SECONDS
        logger.warning("Going without Redis for %s s: %s", SKIP_SECONDS, error)
        return None
