"""Choosing ports, and checking the one that the user chose."""

import errno
import os
import secrets
import socket

from config.local.errors import CannotStart

LOOPBACK = "127.0.0.1"

# Below the range that outgoing connections draw from, so that none takes a server's port while it restarts.
QUIET_PORTS = range(20_000, 32_000)


def free_port(host: str = LOOPBACK) -> int:
    for _ in range(100):
        if _is_free(host, port := secrets.choice(QUIET_PORTS)):
            return port
    raise CannotStart(f"Found no free port on {host}.")


def web_port(host: str, port: int) -> int:
    """The port asked for, if it is free, or any free one for 0."""
    if port == 0:
        return free_port(host)
    if not _is_free(host, port):
        raise CannotStart(
            f"Port {port} is in use. Choose another with --port, or any free one with --port 0."
        )
    return port


def _is_free(host: str, port: int) -> bool:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family, dualstack_ipv6=host == "::").close()
    except (socket.gaierror, UnicodeError) as error:
        raise CannotStart(
            f"Cannot find the host {host!r}. Give --host an address of this machine."
        ) from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return False
        raise CannotStart(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another --host or --port."
        ) from error
    return True
