"""Celery beat's scheduler. It keeps no file, and sends a task only if Postgres has work for it."""

import logging
import time
from typing import Any

from celery.beat import Scheduler
from django.db import Error as DatabaseError
from django.db import close_old_connections

from core.background import SCHEDULE, Periodic, has_work

# So a `when` that misses some work only delays it.
SEND_ANYWAY_EVERY = 60
# Beat may be alone in having lost Postgres. After a look has failed, it sends every task for this long.
SEND_BLINDLY_FOR = 10

logger = logging.getLogger(__name__)


class Timetable:
    """Times are seconds since beat started."""

    def __init__(self, tasks: dict[str, Periodic]) -> None:
        self._tasks = tasks
        self._look_at = {name: task.seconds for name, task in tasks.items()}
        self._sent_at = dict.fromkeys(tasks, 0.0)
        self._blind_until = 0.0

    @property
    def next_look(self) -> float:
        return min(self._look_at.values())

    def due(self, now: float) -> list[str]:
        names = []
        for name, task in self._tasks.items():
            if self._look_at[name] <= now:
                # On a whole multiple, so that one waking serves every task.
                self._look_at[name] = (now // task.seconds + 1) * task.seconds
                if now >= self._sent_at[name] + SEND_ANYWAY_EVERY or self._may_have_work(task, now):
                    self._sent_at[name] = now
                    names.append(name)
        return names

    def _may_have_work(self, task: Periodic, now: float) -> bool:
        try:
            return now < self._blind_until or has_work(task.when)
        except DatabaseError as error:
            logger.info("Waiting for Postgres: %s", error)
            self._blind_until = now + SEND_BLINDLY_FOR
            return True


class QuietScheduler(Scheduler):
    def setup_schedule(self) -> None:
        super().setup_schedule()
        self._timetable, self._started_at = Timetable(SCHEDULE), time.monotonic()

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Gives the seconds to sleep."""
        close_old_connections()
        for name in self._timetable.due(time.monotonic() - self._started_at):
            self.apply_entry(self.schedule[name], producer=self.producer)
        return self._timetable.next_look - (time.monotonic() - self._started_at)
