"""The service's background work, on threads of the sandbox's one process, so that it starts quickly."""

import logging
import time
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Thread

from celery import current_app
from django.db import close_old_connections

from core import wakeups
from core.background import SCHEDULE
from core.jobs import QUEUES
from core.subjects import modules_named
from games.play import clock, jobs
from games.play.loading import read
from games.play.log import game_topic
from games.sandbox import opponent

SWEEP = "games.sweep"
# No timer depends on the sweep here, so it can be rarer.
TIDY_EVERY = 2

_to_look_at: SimpleQueue[str] = SimpleQueue()

logger = logging.getLogger(__name__)


def look_at(game_id: str) -> None:
    """The automatic opponent may have a move to make."""
    _to_look_at.put(game_id)


def start() -> None:
    modules_named("tasks")
    wakeups.local_listeners.append(_hear)
    _forever("opponent", lambda: opponent.move_now(_to_look_at.get()))
    _forever("periodic", partial(_run_what_is_due, dict.fromkeys(SCHEDULE, 0.0)))
    for queue in set(QUEUES.values()):
        _forever(queue.value, partial(_take_jobs, queue.value))


def _hear(topic: str, _: wakeups.Events) -> None:
    if (game_id := topic.removeprefix(game_topic(""))) in opponent.AUTOMATIC:
        look_at(game_id)


def _run_what_is_due(next_at: dict[str, float]) -> None:
    name = min(next_at, key=next_at.__getitem__)
    time.sleep(max(next_at[name] - time.monotonic(), 0))
    next_at[name] = time.monotonic() + (TIDY_EVERY if name == SWEEP else SCHEDULE[name].seconds)
    if name == SWEEP:
        clock.tidy()  # Only `advance` runs timers out.
    else:
        current_app.tasks[name].run()


def _take_jobs(queue: str) -> None:
    with current_app.connection_for_read() as broker, broker.SimpleQueue(queue, no_ack=True) as tasks:
        while True:
            message = tasks.get()
            name, arguments = message.headers["task"], message.payload[0]
            if name == jobs.COMPUTER_SHOT and (game := read(arguments[0])):
                opponent.prepare_computer(game.computer_level)
            current_app.tasks[name].run(*arguments)


def _forever(name: str, step: Callable[[], None]) -> None:
    def loop() -> None:
        while True:
            try:
                close_old_connections()
                step()
            except Exception:
                logger.exception("The sandbox's %s thread failed", name)
                time.sleep(1)

    Thread(target=loop, name=name, daemon=True).start()
