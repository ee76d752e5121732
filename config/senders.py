"""Runs the subjects' `sender` steps, on threads of the `analysis` worker."""

import logging
import threading
import time

from django.db import close_old_connections

from core import sql
from core.background import SENDERS, Sender, has_work
from core.subjects import modules_named

AFTER_A_FAILURE = 2

logger = logging.getLogger(__name__)


def start_sending() -> None:
    modules_named("tasks")
    for name, senders in SENDERS.items():
        _start(name, senders)


def _start(name: str, senders: list[Sender]) -> None:
    def forever() -> None:
        busy: list[Sender] = []
        while True:
            try:
                close_old_connections()
                busy = [each for each in senders if (each in busy or has_work(each.when)) and each.step()]
                if not busy:
                    time.sleep(min(each.rest for each in senders))
            except Exception as error:
                if sql.is_database_failure(error):
                    logger.info("Waiting for Postgres: %s", error)
                else:
                    logger.exception("Sending %s failed", name)
                time.sleep(AFTER_A_FAILURE)

    threading.Thread(target=forever, name=name, daemon=True).start()
