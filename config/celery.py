"""Celery's queues and schedule. Deadlines live in Postgres and are swept, so no task is ever delayed."""

import os
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

from core import counters
from games.play.jobs import EXPIRES_SECONDS, Job

# Each has a worker of its own, so that thinking never delays a timer, nor analysis a move.
QUEUES = ("clock", "computer", "analysis")
# A worker takes from its queues in turn. So the service's own work is never behind a crowd of analyses.
UPKEEP = "upkeep"
QUEUES_OF = {queue: [queue, UPKEEP] if queue == "analysis" else [queue] for queue in QUEUES}
SCHEDULE = {
    "games.sweep": 0.25,
    "games.pair": 0.5,
    "games.advance_tournaments": 0.5,
    "games.keep_house": 2,
    "games.pack_logs": 3,
    "games.weigh_games": 3,
    "games.clear_old_rows": 900,
}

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

app = Celery("seabattle", amqp="config.broker:Amqp", include=["games.tasks"])
app.set_default()
app.add_defaults(
    lambda: {
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "task_ignore_result": True,
        "task_default_queue": "clock",
        "task_routes": {
            Job.COMPUTER_SHOT.value: {"queue": "computer"},
            Job.ANALYSE.value: {"queue": "analysis"},
            "games.pack_logs": {"queue": UPKEEP},
            "games.weigh_games": {"queue": UPKEEP},
            "games.clear_old_rows": {"queue": UPKEEP},
        },
        "worker_enable_remote_control": False,
        "worker_prefetch_multiplier": 1,
        # A round that has waited is dropped, since the next does the same work. The time allows for
        # the clocks of beat and the worker to differ.
        "beat_schedule": {
            task: {"task": task, "schedule": seconds, "options": {"expires": seconds + EXPIRES_SECONDS}}
            for task, seconds in SCHEDULE.items()
        },
        # Otherwise Celery reconnects to Postgres for every task.
        "CELERY_DB_REUSE_MAX": 10**9,
    }
)


@signals.task_prerun.connect
def _drop_a_dead_connection(**_: Any) -> None:
    close_old_connections()


@signals.task_postrun.connect
def _count(sender: Any, state: str, **_: Any) -> None:
    counters.count("tasks", sender.name, state.lower())


@signals.setup_logging.connect
def _keep_djangos_logging(**_: Any) -> None:
    """Celery replaces the logging set-up unless this signal has a receiver."""
