"""This process's part in the shared heartbeat, which also tells it whether Postgres answers."""

import logging
import time

from games.actions import heartbeat
from games.streams.chores import Chores

BEAT_EVERY = 0.25
FROZEN_AFTER = 3

logger = logging.getLogger(__name__)


class Pulse:
    def __init__(self) -> None:
        self.chores = Chores("pulse")
        self._failed = False
        self._beating_since: float | None = None

    @property
    def postgres_down(self) -> bool:
        since = self._beating_since
        return self._failed or (since is not None and time.monotonic() - since > FROZEN_AFTER)

    async def beat(self) -> None:
        self._beating_since = time.monotonic()
        try:
            await self.chores.run(heartbeat.beat)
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
