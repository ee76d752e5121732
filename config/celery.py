"""Celery's queues and schedule. Deadlines live in Postgres and are swept, so no task is ever delayed."""

import os
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

from core import counters, redis_client
from core.background import SCHEDULE, Queue
from core.jobs import EXPIRES_SECONDS, QUEUES
from core.subjects import modules_named

# Each worker, with the queues that it takes from.
WORKERS = {"clock": [Queue.CLOCK], "computer": [Queue.COMPUTER], "analysis": [Queue.ANALYSIS, Queue.UPKEEP]}

# Celery puts these before its configuration. Here they can only be left over from some other project.
for _name in list(os.environ):
    if _name.startswith("CELERY_") or _name in (
        "APP",
        "BROKER_URL",
        "CONFIG_MODULE",
        "LOADER",
        "RESULT_BACKEND",
    ):
        del os.environ[_name]
# Django's system checks would load every view and the admin into each worker.
os.environ["CELERY_SKIP_CHECKS"] = "true"


def _configuration() -> dict[str, Any]:
    """Read when it is first needed, by when the subjects' tasks can be imported."""
    modules_named("tasks")
    queues = {name: task.queue for name, task in SCHEDULE.items()} | QUEUES
    return {
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "task_ignore_result": True,
        "task_default_queue": Queue.CLOCK.value,
        "task_routes": {name: {"queue": queue.value} for name, queue in queues.items()},
        "worker_enable_remote_control": False,
        "worker_prefetch_multiplier": 1,
        "beat_schedule": {
            name: {"task": name, "schedule": task.seconds, "options": {"expires": _expiry(name)}}
            for name, task in SCHEDULE.items()
        },
        # Otherwise Celery reconnects to Postgres for every task.
        "CELERY_DB_REUSE_MAX": 10**9,
    }


def _expiry(name: str) -> float:
    """A round that has waited is dropped, since the next does the same. Machines' clocks may differ a bit."""
    return SCHEDULE[name].seconds + EXPIRES_SECONDS


def send_round(name: str) -> None:
    """Of a periodic task, ahead of beat."""
    redis_client.attempt(lambda: app.send_task(name, expires=_expiry(name), retry=False))


app = Celery("seabattle", amqp="config.broker:Amqp")
app.set_default()
app.add_defaults(_configuration)


@signals.task_prerun.connect
def _drop_a_dead_connection(**_: Any) -> None:
    close_old_connections()


@signals.task_postrun.connect
def _count(sender: Any, state: str, **_: Any) -> None:
    counters.count("tasks", sender.name, state.lower())


@signals.task_success.connect
def _pass_on_what_is_left(sender: Any, result: object, **_: Any) -> None:
    """Only into an empty queue. So rounds never pile up, and a backlog soon has every worker that is idle."""
    if result is True:
        queue = SCHEDULE[sender.name].queue.value
        if redis_client.attempt(lambda: redis_client.client().llen(queue)) == 0:
            send_round(sender.name)


@signals.setup_logging.connect
def _keep_djangos_logging(**_: Any) -> None:
    """Celery replaces the logging set-up unless this signal has a receiver."""
