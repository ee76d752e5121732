"""This process's part in the shared heartbeat, which also tells it whether Postgres answers."""

import logging
import time

from games.actions import heartbeat
from games.streams.stalls import Stalls
from games.streams.threads import Threads

BEAT_EVERY = 0.25
FROZEN_AFTER = 3

logger = logging.getLogger(__name__)


class Pulse:
    """A beat waits for the threads that moves wait for, so whatever holds them up holds it up too."""

    def __init__(self, moves: Threads, stalls: Stalls) -> None:
        self._moves = moves
        self._stalls = stalls
        self._failed = False
        self._beating_since: float | None = None

    @property
    def postgres_down(self) -> bool:
        since = self._beating_since
        return self._failed or (since is not None and time.monotonic() - since > FROZEN_AFTER)

    async def beat(self) -> None:
        self._beating_since = since = time.monotonic()
        try:
            with self._stalls.reporting() as stalled:
                await self._moves.run(heartbeat.beat, since, stalled, self._stalls.moves_get_through)
        except Exception as error:
            if not self._failed:
                logger.error("Answering 503 until Postgres is back: %s", error)
            self._failed = True
        else:
            if self._failed:
                logger.warning("Postgres is back")
            self._failed = False
        finally:
            self._beating_since = None
