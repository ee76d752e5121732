"""Runs the subjects' `sender` steps, on threads of the `analysis` worker."""

import logging
import threading
import time

from django.db import close_old_connections

from core import sql
from core.background import SENDERS, Step
from core.subjects import modules_named

AFTER_A_FAILURE = 2

logger = logging.getLogger(__name__)


def start_sending() -> None:
    modules_named("tasks")
    for name, steps in SENDERS.items():
        _start(name, [step for step, _ in steps], min(rest for _, rest in steps))


def _start(name: str, steps: list[Step], rest: float) -> None:
    def forever() -> None:
        while True:
            try:
                close_old_connections()
                if not sum(step() for step in steps):
                    time.sleep(rest)
            except Exception as error:
                if sql.is_database_failure(error):
                    logger.info("Waiting for Postgres: %s", error)
                else:
                    logger.exception("Sending %s failed", name)
                time.sleep(AFTER_A_FAILURE)

    threading.Thread(target=forever, name=name, daemon=True).start()
