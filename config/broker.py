"""Celery's way to Redis. Left alone, kombu reads the address differently and can wait for ever."""

import time
from typing import Any, cast

import kombu
import redis
from celery.app.amqp import AMQP
from kombu.transport import redis as kombu_redis

from core import redis_client

# Longer than a request would wait, since a worker has nothing else to do.
TIMEOUT_SECONDS = 2
# A worker checks on its channels once a second, between tasks.
IDLE_CHECKS = 3
# kombu's own pause between attempts grows to 30 s.
RETRIES: dict[str, Any] = {"interval_start": 0.5, "interval_step": 0.5, "interval_max": 1}


class Channel(kombu_redis.Channel):
    socket_timeout = socket_connect_timeout = TIMEOUT_SECONDS
    _answer_due = 0.0
    _idle_checks = 0
    _in_poll: Any  # The connection that waits for a task, if one does.

    def _connparams(self, asynchronous: bool = False) -> dict[str, Any]:
        options = redis_client.options(
            socket_timeout=self.socket_timeout, socket_connect_timeout=self.socket_connect_timeout
        )
        # kombu derives a class from this one, to hear of disconnections.
        self.connection_class = options.get("connection_class", redis.Connection)
        derived = super()._connparams(asynchronous)["connection_class"]  # type: ignore[misc]
        return options | {"connection_class": derived}

    def _brpop_start(self, timeout: float | None = None) -> None:
        self._answer_due = time.monotonic() + self.brpop_timeout + self.socket_timeout
        self._idle_checks = 0
        super()._brpop_start(timeout)  # type: ignore[misc]

    def check_for_silence(self) -> None:
        """A worker reads only once there is something to read, so no time-out covers its wait for a task."""
        waiting = self._in_poll
        if waiting and time.monotonic() > self._answer_due and not waiting.can_read():
            waiting.disconnect()
            raise redis.TimeoutError("Redis has gone silent.")

    def check_for_idleness(self) -> None:
        """Celery only logs an acknowledgement that fails. After a few, kombu never asks for another task."""
        if self.active_queues and not self._in_poll:
            self._idle_checks += 1
            if self._idle_checks >= IDLE_CHECKS:
                raise redis.ConnectionError("The worker has stopped asking Redis for tasks.")


class Transport(kombu_redis.Transport):
    Channel = Channel

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        super().register_with_event_loop(connection, loop)
        loop.call_repeatedly(1, self._check_channels)

    def _check_channels(self) -> None:
        for channel in cast(list[Channel], self.channels or []):
            channel.check_for_silence()
            channel.check_for_idleness()


class Connection(kombu.Connection):
    def __init__(self, hostname: str | None = None, *args: Any, **kwargs: Any) -> None:
        """Whatever address Celery gives is dropped. The name in its place is for the log."""
        kwargs["transport"] = f"{__name__}:Transport"
        kwargs["transport_options"] = RETRIES | (kwargs.get("transport_options") or {})
        super().__init__("REDIS_URL", *args, **kwargs)

    def ensure_connection(self, *args: Any, **kwargs: Any) -> Any:
        return super().ensure_connection(*args, **RETRIES | kwargs)


class Amqp(AMQP):
    Connection = Connection
