"""Counts for /metrics. Each process adds its own to totals in Redis, so they are right across machines."""

import threading
import time
from collections import defaultdict
from functools import cache

import orjson

from core import redis_client

KEY = "seabattle.tally"
FLUSH_EVERY = 1

Series = tuple[str, ...]

_lock = threading.Lock()
_unsent: defaultdict[Series, float] = defaultdict(float)


def count(*series: str, by: float = 1) -> None:
    """A series is a name and then its labels' values, which must come from a small, fixed set."""
    with _lock:
        _unsent[series] += by
        _start_flushing()


def totals() -> dict[Series, float] | None:
    """None without Redis."""
    _flush()
    stored: dict[bytes, bytes] | None = redis_client.attempt(lambda: redis_client.client().hgetall(KEY))  # type: ignore[assignment]
    if stored is None:
        return None
    return {tuple(orjson.loads(key)): float(value) for key, value in stored.items()}


def _flush() -> None:
    def send() -> None:
        with _lock:
            sending = dict(_unsent)
            _unsent.clear()
        # If this fails, these counts are dropped: sending them again might count them twice.
        with redis_client.client().pipeline() as pipeline:
            for series, amount in sending.items():
                pipeline.hincrbyfloat(KEY, orjson.dumps(series).decode(), amount)
            pipeline.execute()

    if _unsent:
        redis_client.attempt(send)


@cache
def _start_flushing() -> None:
    def forever() -> None:
        while True:
            time.sleep(FLUSH_EVERY)
            _flush()

    threading.Thread(target=forever, name="counters", daemon=True).start()
