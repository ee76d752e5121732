"""This process's part in the shared heartbeat, and the stalled requests that it reports with each beat."""

import asyncio
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core import wakeups
from core.backend import Backend, Stalled
from core.scheduling.lanes import Threads
from core.scheduling.requesters import RequestHead

BEAT_EVERY = 0.25
FROZEN_AFTER = 3
STALLED_AFTER = 1
# One move that Postgres failed stands for all moves, for this long.
FAILING_FOR = 3
# They pile up only while Postgres is away, and if that lasts, every game gets fresh timers.
MOST_KEPT = 50_000


logger = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class Unanswered:
    head: RequestHead
    arrived_at: float
    # When it had waited for its caller's and its address's other requests.
    let_in_at: float = math.inf


class Stalls:
    """Requests to games that were refused or kept waiting, through no fault of their callers."""

    def __init__(self) -> None:
        self._unanswered: set[Unanswered] = set()
        self._unreported: dict[tuple[str, str], tuple[float, float]] = {}
        self._failed_at = -math.inf
        # Whether Postgres has failed any request or beat since `/readyz` last found it working.
        self.postgres_in_doubt = False

    @property
    def moves_get_through(self) -> bool:
        return time.monotonic() - self._failed_at > FAILING_FOR

    def moves_are_failing(self) -> None:
        self._failed_at = time.monotonic()

    def refused(self, head: RequestHead, since: float) -> None:
        """Other processes hear of it too, since this one may be alone in having lost Postgres."""
        if head.game_id and head.token_hash:
            stall = {"game": head.game_id, "token": head.token_hash, "for": time.monotonic() - since}
            self.note([stall])
            wakeups.publish(wakeups.STALLS_TOPIC, [stall])

    def note(self, stalls: wakeups.Events) -> None:
        now = time.monotonic()
        for stall in stalls if len(self._unreported) < MOST_KEPT else ():
            key = stall["game"], stall["token"]
            self._unreported[key] = min(self._unreported.get(key, (now,))[0], now - stall["for"]), now

    def known_up_to(self) -> float:
        """A move that has only just arrived may yet turn out to be stalled."""
        now = time.monotonic()
        arrivals = (each.arrived_at for each in self._unanswered if each.head.lane == "moves")
        return min((moment for moment in arrivals if moment >= now - STALLED_AFTER), default=now)

    @contextmanager
    def watching(self, head: RequestHead) -> Iterator[Unanswered]:
        self._unanswered.add(request := Unanswered(head, time.monotonic()))
        try:
            yield request
        finally:
            self._unanswered.remove(request)

    def note_the_held_up(self) -> None:
        long_ago = time.monotonic() - STALLED_AFTER
        to_games = [request for request in self._unanswered if request.head.game_id]
        # A game's routes are all quick, so a slow one is the service's doing. So is the queue behind it.
        held_up = {request.head.requester.address for request in to_games if request.let_in_at < long_ago}
        for request in to_games:
            if request.head.requester.address in held_up and request.arrived_at < long_ago:
                self.refused(request.head, request.arrived_at)

    @contextmanager
    def reporting(self) -> Iterator[list[Stalled]]:
        """All since the last report. If the block fails, they are in the next one too."""
        self.note_the_held_up()
        reported = dict(self._unreported)
        yield [Stalled(*key, *times) for key, times in reported.items()]
        self._unreported = {
            key: times for key, times in self._unreported.items() if times != reported.get(key)
        }


class Heartbeat:
    """A beat waits for the threads that moves wait for, so whatever holds them up holds it up too."""

    def __init__(self, backend: Backend, moves: Threads, stalls: Stalls) -> None:
        self._backend = backend
        self._moves = moves
        self._stalls = stalls
        self._first = True
        self._failed = False
        self._beating_since: float | None = None

    @property
    def postgres_down(self) -> bool:
        since = self._beating_since
        return self._failed or (since is not None and time.monotonic() - since > FROZEN_AFTER)

    async def beat(self) -> None:
        self._beating_since, as_of = time.monotonic(), self._stalls.known_up_to()
        self._watch_meanwhile()
        try:
            with self._stalls.reporting() as stalled:
                getting_through = self._stalls.moves_get_through
                await self._moves.run(self._backend.beat, as_of, stalled, getting_through, self._first)
            self._first = False
        except Exception as error:
            if not self._failed:
                logger.error("Answering 503 until Postgres is back: %s", error)
            self._failed = True
            self._stalls.postgres_in_doubt = True
        else:
            if self._failed:
                logger.warning("Postgres is back")
            self._failed = False
        finally:
            self._beating_since = None
            self._watch.cancel()

    def _watch_meanwhile(self) -> None:
        """While a beat is stuck, other processes' beats let timers run. They must hear of its stalls."""

        def look() -> None:
            self._stalls.note_the_held_up()
            self._watch_meanwhile()

        self._watch = asyncio.get_running_loop().call_later(BEAT_EVERY, look)
