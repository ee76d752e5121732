"""Asking a worker for something, by the task's name. The request may be lost: the sweep asks again."""

import threading
from enum import StrEnum
from functools import partial
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction

from accounts import redis_link

EXPIRES_SECONDS = 30

_thread = threading.local()


class Job(StrEnum):
    COMPUTER_SHOT = "games.computer_shot"
    ANALYSE = "games.analyse"


def send_after_commit(job: Job, *arguments: Any) -> None:
    transaction.on_commit(lambda: redis_link.attempt(partial(_send, job, arguments)), robust=True)


def _send(job: Job, arguments: tuple[Any, ...]) -> None:
    # Celery's own connections wait minutes for a frozen Redis, as a worker should and a request must not.
    connection = vars(_thread).pop("connection", None) or current_app.connection_for_write(
        settings.REDIS_URL, transport_options={**redis_link.TIMEOUTS, "max_retries": 0}
    )
    try:
        current_app.send_task(
            job.value,
            arguments,
            connection=connection,
            expires=EXPIRES_SECONDS,
            retry=False,
            ignore_result=True,
        )
    except BaseException:
        connection.collect()
        raise
    _thread.connection = connection
