"""Left alone, an ended thread's connection to Postgres stays open until a full collection of garbage."""

from threading import Lock, Thread, current_thread

from django.db.backends.signals import connection_created
from django.dispatch import receiver
from psycopg import Connection

_lock = Lock()
_owners: dict[Connection, Thread] = {}


def close_those_of_ended_threads():
    with _lock:
        for connection, thread in list(_owners.items()):
            if connection.closed or not thread.is_alive():
                del _owners[connection]
                connection.close()


@receiver(connection_created)
def _note(connection, **_):
    close_those_of_ended_threads()
    with _lock:
        _owners[connection.connection] = current_thread()
