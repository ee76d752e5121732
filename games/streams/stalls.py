"""The requests to games that this process has refused or kept waiting, through no fault of their callers."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from games.actions.heartbeat import Stalled
from games.streams.shares import Arrival

STALLED_AFTER = 1
# One move that Postgres failed stands for all moves, for this long.
FAILING_FOR = 3
# They pile up only while Postgres is away, and if that lasts, every game gets fresh timers.
MOST_KEPT = 50_000


class Stalls:
    def __init__(self) -> None:
        self._waiting: dict[object, tuple[Arrival, float]] = {}
        self._unreported: dict[tuple[str, str], tuple[float, float]] = {}
        self._failed_at = -math.inf

    @property
    def moves_get_through(self) -> bool:
        return time.monotonic() - self._failed_at > FAILING_FOR

    def moves_are_failing(self) -> None:
        self._failed_at = time.monotonic()

    def refused(self, arrival: Arrival, since: float) -> None:
        if arrival.game_id and arrival.token_hash and len(self._unreported) < MOST_KEPT:
            key = arrival.game_id, arrival.token_hash
            self._unreported[key] = min(self._unreported.get(key, (since,))[0], since), time.monotonic()

    @contextmanager
    def watching(self, arrival: Arrival) -> Iterator[None]:
        self._waiting[key := object()] = arrival, time.monotonic()
        try:
            yield
        finally:
            del self._waiting[key]

    @contextmanager
    def reporting(self) -> Iterator[list[Stalled]]:
        """All since the last report. If the block fails, they are in the next one too."""
        for arrival, since in self._waiting.values():
            if time.monotonic() - since > STALLED_AFTER:
                self.refused(arrival, since)
        reported = dict(self._unreported)
        yield [Stalled(*key, *times) for key, times in reported.items()]
        self._unreported = {
            key: times for key, times in self._unreported.items() if times != reported.get(key)
        }
