import os
import socket
import sys
from pathlib import Path
from typing import Any

from celery import signals
from django.core.management.base import BaseCommand, CommandParser

from ai.players import compile_apart, warm_up
from config.celery import WORKERS, app, send_round
from config.postgres.base import limit_waits
from config.senders import start_sending
from core.background import SCHEDULE, Queue
from games.engine.rules import RULESETS
from games.play.charts import empty_chart


class Command(BaseCommand):
    help = (
        "Run one Celery worker: `clock` for timers and pairing, `computer` for its shots, "
        "or `analysis`, which also sends webhooks and mail."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=list(WORKERS))
        parser.add_argument("--ready-file", type=Path, help="a file to create once the worker takes tasks")

    def handle(self, *args: Any, queue: str, ready_file: Path | None, **options: Any) -> None:
        limit_waits()
        # Numba would load SciPy's linear algebra if it is installed, though no kernel of ours uses it.
        sys.modules["scipy"] = None  # type: ignore[assignment]
        if ready_file:
            ready_file.unlink(missing_ok=True)
            signals.worker_ready.connect(lambda **_: ready_file.touch(), weak=False)
        if queue == "clock":
            signals.worker_ready.connect(_send_a_round_of_each)
        if queue == "computer":
            compile_apart()
            warm_up(empty_chart(ruleset.rules) for ruleset in RULESETS.values())
        if queue == "analysis":
            os.nice(10)  # On a shared machine, too, a live game's move comes first.
            start_sending()
        # Not through Celery's command line, whose imports are a tenth of a worker's start.
        worker = app.Worker(
            hostname=f"{queue}@{socket.gethostname()}",
            queues=[each.value for each in WORKERS[queue]],
            pool_cls="solo",
            # The sweeps that piled up while this worker was down would only hold up the next.
            purge=queue == "clock",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
        sys.exit(worker.exitcode)


def _send_a_round_of_each(**_: Any) -> None:
    """In place of those that were purged."""
    for name, task in SCHEDULE.items():
        if task.queue is Queue.CLOCK:
            send_round(name)
