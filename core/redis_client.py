"""Redis only wakes and counts, so nothing may wait long for it or fail without it."""

import logging
import socket
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import kombu.exceptions
import redis
from django.conf import settings
from redis.connection import parse_url

from core.drafts import require_a_thread

TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
SKIP_SECONDS = 2
_KEEPALIVES = {"TCP_KEEPIDLE": 5, "TCP_KEEPINTVL": 2, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 10_000}

Result = TypeVar("Result")
logger = logging.getLogger(__name__)
_skip_until = 0.0


def keepalives() -> dict[str, Any]:
    """redis-py's arguments for noticing that a host has gone. It refuses them for a Unix socket."""
    if settings.REDIS_URL.startswith("unix:"):
        return {}
    known = {getattr(socket, name): value for name, value in _KEEPALIVES.items() if hasattr(socket, name)}
    return {"socket_keepalive": True, "socket_keepalive_options": known}


def options(**timeouts: float) -> dict[str, Any]:
    """The arguments of a connection pool for REDIS_URL, as redis-py reads it."""
    return {"db": 0, **keepalives(), **timeouts, **parse_url(settings.REDIS_URL)}  # type: ignore[no-untyped-call]


def client() -> redis.Redis:
    return _client(settings.REDIS_URL)


@cache
def _client(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, **TIMEOUTS, **keepalives())


def last_failure() -> float:
    """It changes at each failure, after which any connection that was kept is probably dead."""
    return _skip_until


def attempt(call: Callable[[], Result]) -> Result | None:
    """The call's result, or None without Redis. After an error this process skips Redis for a while."""
    global _skip_until
    require_a_thread()
    if time.monotonic() < _skip_until:
        return None
    try:
        return call()
    except (redis.RedisError, kombu.exceptions.OperationalError, OSError) as error:
        _skip_until = time.monotonic() + SKIP_SECONDS
        # The idle ones are probably dead too, and each would cost another pause to find out.
        client().connection_pool.disconnect(inuse_connections=False)
        logger.warning("Going without Redis for %s s: %s", SKIP_SECONDS, error)
        return None
