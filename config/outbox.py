"""Webhooks and mail, sent from threads of the `analysis` worker.

They wait on other people's servers, so they are no Celery tasks, which one worker does one at a time.
Each works from rows in Postgres, and needs neither Redis nor beat.
"""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.db import close_old_connections

from accounts.mail.outbox import send_next_mail
from accounts.webhooks.delivery import Courier
from core import sql
from games.community.notices import send_next_notice

LOOK_FOR_DELIVERIES_EVERY = 0.5
LOOK_FOR_MAIL_EVERY = 1
AFTER_A_FAILURE = 2

logger = logging.getLogger(__name__)


def start_sending() -> None:
    _start("webhooks", partial(Courier().step, LOOK_FOR_DELIVERIES_EVERY), LOOK_FOR_DELIVERIES_EVERY)
    _start("mail", lambda: send_next_mail() | send_next_notice(), LOOK_FOR_MAIL_EVERY)


def _start(name: str, step: Callable[[], bool], rest: float) -> None:
    """`step` says whether it found anything to do."""

    def forever() -> None:
        while True:
            try:
                close_old_connections()
                if not step():
                    time.sleep(rest)
            except Exception as error:
                if sql.is_database_failure(error):
                    logger.info("Waiting for Postgres: %s", error)
                else:
                    logger.exception("Sending %s failed", name)
                time.sleep(AFTER_A_FAILURE)

    threading.Thread(target=forever, name=name, daemon=True).start()
