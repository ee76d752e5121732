"""Django's Postgres backend, with a bound on every wait and a health check that costs no round trip."""

import select
import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base

from config.postgres import hosts

# In milliseconds. The third frees the locks of a process that has frozen in mid-transaction.
TIMEOUTS = {"lock_timeout": 2000, "statement_timeout": 8000, "idle_in_transaction_session_timeout": 10_000}
# A frozen Postgres cancels nothing, and its machine still answers keepalives.
READ_SECONDS = 10
# After one try to connect has timed out, the requests queued behind it fail at once, for this long.
SKIP_SECONDS = 0.5
# A host that has lost its power, or its network, is given up after 4 s.
KEEPALIVES = {"keepalives_idle": 2, "keepalives_interval": 1, "keepalives_count": 3, "tcp_user_timeout": 4000}


def limit_waits() -> None:
    """For a web process or a worker. A migration or an operator's script takes as long as it needs."""
    DatabaseWrapper.waits_are_limited = True


class ImpatientConnection(psycopg.Connection[Any]):
    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or READ_SECONDS)
        except psycopg.errors._WaitTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError(f"Postgres gave no answer in {READ_SECONDS} s.") from None


class DatabaseWrapper(base.DatabaseWrapper):
    waits_are_limited = False
    silent_until = 0.0

    def get_connection_params(self) -> dict[str, Any]:
        return hosts.in_best_order(KEEPALIVES | super().get_connection_params())

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        began = time.monotonic()
        if self.waits_are_limited and began < DatabaseWrapper.silent_until:
            raise psycopg.OperationalError("Postgres could not be reached a moment ago.")
        try:
            return super().get_new_connection(conn_params)
        except psycopg.OperationalError:
            if time.monotonic() - began > SKIP_SECONDS:
                DatabaseWrapper.silent_until = time.monotonic() + SKIP_SECONDS
            raise

    def init_connection_state(self) -> None:
        hosts.note_reached(self.connection)
        # A pooler makes up the id that it announces. It may run the next statement where none was prepared.
        backend = self.connection.execute("SELECT pg_backend_pid()", prepare=False).fetchone()[0]
        if backend != self.connection.info.backend_pid:
            self.connection.prepare_threshold = None
        if self.waits_are_limited:
            # Django has no setting for the class of its connections.
            self.connection.__class__ = ImpatientConnection
            # Not sent as `options` on connecting, which PgBouncer refuses.
            self.connection.execute("; ".join(f"SET {name} = {limit}" for name, limit in TIMEOUTS.items()))
        super().init_connection_state()

    def is_usable(self) -> bool:
        """An idle connection has nothing to read, unless the server has said goodbye or gone."""
        if self.connection is None or self.connection.closed:
            return False
        if "," in self.settings_dict["HOST"] and hosts.is_read_only(self.connection):
            return False  # Another host may have taken its place.
        poll = select.poll()
        poll.register(self.connection.fileno(), select.POLLIN)
        return not poll.poll(0) or super().is_usable()
