"""Sending a process's streams, sockets and held requests to the other web processes."""

import asyncio
import logging
import math
import time
from dataclasses import dataclass

from core.scheduling.heartbeat import Heartbeat
from core.streams.hub import Hub
from core.streams.peers import Peers
from core.streams.presence import PresenceKeeper

# Each one that comes back costs another process a transaction, so they go a few at a time.
STEP_SECONDS = 0.05
FEWEST_IN_A_STEP = 5
LONGEST_SECONDS = 15
# A process waits this long before it takes itself to be the only one without Postgres.
CUT_OFF_AFTER = 2

logger = logging.getLogger(__name__)


@dataclass
class Handover:
    _hub: Hub
    _presence: PresenceKeeper
    _heartbeat: Heartbeat
    _peers: Peers
    _cut_off_since: float = math.inf

    async def send_everyone_away(self) -> None:
        listeners = list(self._hub.listeners)
        step = max(FEWEST_IN_A_STEP, math.ceil(len(listeners) * STEP_SECONDS / LONGEST_SECONDS))
        for start in range(0, len(listeners), step):
            for listener in listeners[start : start + step]:
                listener.close()
            await asyncio.sleep(STEP_SECONDS)

    async def leave_if_cut_off(self) -> None:
        """A balancer moves no open socket. If no process has Postgres, everyone may as well stay."""
        if not (self._heartbeat.postgres_down and self._peers.any_serving and self._hub.listeners):
            self._cut_off_since = math.inf
            return
        self._cut_off_since = min(self._cut_off_since, time.monotonic())
        if time.monotonic() - self._cut_off_since >= CUT_OFF_AFTER:
            logger.warning("Sending streams and sockets to the web processes that still have Postgres")
            self._presence.abandon_lease()
            await self.send_everyone_away()
