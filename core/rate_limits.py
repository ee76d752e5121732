"""Rate limits, counted in Redis so that all processes share them."""

import math
import time
from functools import cache
from typing import NamedTuple

from django.conf import settings
from limits import RateLimitItem, RateLimitItemPerSecond
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

from core import redis_client
from core.problems import Problem


class Limit(NamedTuple):
    most: int
    seconds: int
    what: str
    # Without Redis most limits let requests through. This one is then counted by each process.
    vital: bool = False


# Each subject's `limits.py` adds its own.
LIMITS = {
    "requests": Limit(12_000, 60, "requests from one account"),
    "anonymous_requests": Limit(6_000, 60, "requests without a valid token from one address"),
}

_in_this_process = FixedWindowRateLimiter(MemoryStorage())


def charge(name: str, *whose: str) -> None:
    """Count one use, and refuse it if it is over the limit."""
    if not settings.RATE_LIMITS:
        return
    limit = LIMITS[name]
    wait = redis_client.attempt(lambda: _hit(_shared(settings.REDIS_URL), name, whose))
    if wait is None and limit.vital:
        wait = _hit(_in_this_process, name, whose)
    if wait:
        raise over_the_limit(name, wait)


def charge_all(name: str, whose: str, uses: int) -> None:
    """Count so many uses at once. If they do not all fit, none is counted, and fewer may still fit."""
    if not settings.RATE_LIMITS:
        return

    def hit() -> int:
        limiter, asked = _shared(settings.REDIS_URL), (_item(name), name, whose)
        if limiter.test(*asked, cost=uses) and limiter.hit(*asked, cost=uses):
            return 0
        return _seconds_until(limiter.get_window_stats(*asked).reset_time)

    if wait := redis_client.attempt(hit):
        raise over_the_limit(name, wait)


def tally(name: str, whose: str, uses: int) -> None:
    """Count what cannot be refused, since it has happened. `wait_for` then says if more may follow."""
    if settings.RATE_LIMITS and uses:
        redis_client.attempt(lambda: _shared(settings.REDIS_URL).hit(_item(name), name, whose, cost=uses))


def wait_for(name: str, whose: str) -> int:
    """The whole seconds until the limit allows more, or 0 if it does now."""
    if not settings.RATE_LIMITS:
        return 0

    def look() -> int:
        limiter, asked = _shared(settings.REDIS_URL), (_item(name), name, whose)
        return 0 if limiter.test(*asked) else _seconds_until(limiter.get_window_stats(*asked).reset_time)

    return redis_client.attempt(look) or 0


def over_the_limit(name: str, wait: int) -> Problem:
    limit = LIMITS[name]
    detail = f"The limit is {limit.most} {limit.what} in {limit.seconds} s. Try again in {wait} s."
    return Problem("rate_limited", detail, limit=name, retry_after=wait)


def clear_count(name: str, *whose: str) -> None:
    if settings.RATE_LIMITS:
        redis_client.attempt(lambda: _shared(settings.REDIS_URL).clear(_item(name), name, *whose))
        _in_this_process.clear(_item(name), name, *whose)


def _hit(limiter: FixedWindowRateLimiter, name: str, whose: tuple[str, ...]) -> int:
    """The whole seconds to wait, or 0 if this use is allowed."""
    if limiter.hit(_item(name), name, *whose):
        return 0
    return _seconds_until(limiter.get_window_stats(_item(name), name, *whose).reset_time)


def _seconds_until(resets_at: float) -> int:
    # Redis gives the time left to the nearest second, so it may be up to half a second short.
    return max(math.ceil(resets_at - time.time() + 0.5), 1)


def _item(name: str) -> RateLimitItem:
    return RateLimitItemPerSecond(LIMITS[name].most, LIMITS[name].seconds)


@cache
def _shared(url: str) -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(
        RedisStorage("redis://", connection_pool=redis_client.client().connection_pool)
    )
