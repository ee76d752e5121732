"""Choosing ports, and the address at which the web server listens."""

import errno
import http.client
import json
import os
import secrets
import socket
from contextlib import closing
from dataclasses import dataclass

from config.data_folder import CannotStart

# An address that means "all of them" can be listened on, but not opened in a browser.
WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
READINESS_CHECKS = ("postgres", "redis", "sweep")

LOOPBACK = "127.0.0.1"

# Below the range that outgoing connections draw from, so that none takes a server's port while it restarts.
QUIET_PORTS = range(20_000, 32_000)


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def reachable_host(self) -> str:
        return WILDCARDS.get(self.host, self.host)

    @property
    def url(self) -> str:
        host = self.reachable_host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def not_ready(self) -> list[str]:
        """The parts that `/readyz` does not yet report as ready."""
        try:
            with closing(http.client.HTTPConnection(self.reachable_host, self.port, timeout=5)) as connection:
                connection.request("GET", "/readyz")
                report = json.load(connection.getresponse())
        except (OSError, http.client.HTTPException, ValueError):
            return ["web"]
        return [part for part in READINESS_CHECKS if not report.get(part)]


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
