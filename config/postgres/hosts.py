"""A DATABASE_URL may list a primary and its standbys. libpq finds the one that takes writes."""

from typing import Any

import psycopg

_last_reached: tuple[str, str] | None = None


def in_best_order(parameters: dict[str, Any]) -> dict[str, Any]:
    """The host that last answered goes first. A dead one there would delay every new connection by 2 s."""
    if "," not in parameters.get("host", ""):
        return parameters
    hosts = [host.strip("[]") for host in parameters["host"].split(",")]
    ports = str(parameters.get("port") or 5432).split(",")
    ports *= len(hosts) if len(ports) == 1 else 1
    if len(ports) == len(hosts):  # Otherwise psycopg says what is wrong.
        pairs = sorted(zip(hosts, ports, strict=True), key=lambda pair: pair != _last_reached)
        hosts, ports = [host for host, _ in pairs], [port for _, port in pairs]
    return {
        "target_session_attrs": "read-write",
        **parameters,
        "host": ",".join(hosts),
        "port": ",".join(ports),
    }


def note_reached(connection: psycopg.Connection[Any]) -> None:
    global _last_reached
    _last_reached = connection.info.host, str(connection.info.port)


def is_read_only(connection: psycopg.Connection[Any]) -> bool:
    """Postgres announces a change of this with its next answer, so asking costs no round trip."""
    return connection.pgconn.parameter_status(b"default_transaction_read_only") == b"on"
