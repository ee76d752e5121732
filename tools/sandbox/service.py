"""Starts a sandbox in a temporary folder, and removes all of it afterwards, even after `kill -9`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from config.data_folder import CannotStart, cache_path, prepare_folder, secret
from config.start_checks import LOOPBACK
from tools.sandbox.empty_database import copy_empty_database
from tools.sandbox.environment import forget_the_service
from tools.serve.ports import Address, web_port
from tools.serve.postgres import start_postgres, temporary_folder
from tools.serve.processes import module_command, module_environment
from tools.serve.redis import start_redis
from tools.serve.supervisor import ChildSpec, Supervisor, lock_folder, pause, supervising

# A sandbox that was killed takes a moment to let go of its port.
PORT_SECONDS = 3


@contextmanager
def sandbox(host: str, port: int) -> Iterator[tuple[Address, Supervisor]]:
    """Enter it within `until_interrupted`."""
    if host not in LOOPBACK:
        raise CannotStart(
            "Anyone who reaches a sandbox can do anything in it, so it listens only on loopback."
        )
    forget_the_service()
    address = Address(host, _port_once_free(host, port))
    with temporary_folder() as folder:
        prepare_folder(folder)
        with supervising(folder, lock_folder(folder), "sandbox", temporary=True) as supervisor:
            copy_empty_database(folder)
            (folder / "static").mkdir()
            environment = module_environment() | {
                "DATABASE_URL": start_postgres(supervisor),
                "REDIS_URL": start_redis(supervisor),
                "SECRET_KEY": secret(folder, "secret-key"),
                "DJANGO_SETTINGS_MODULE": "tools.sandbox.settings",
                "SEABATTLE_DATA": str(folder),
                "SEABATTLE_URL": address.url,
                "SEABATTLE_RATE_LIMITS": "off",
                "SEABATTLE_LOG_REQUESTS": "off",
                "NUMBA_CACHE_DIR": str(cache_path() / "numba"),
            }
            command = module_command("tools.sandbox.process", host, str(address.port))
            supervisor.start_server(ChildSpec("web", command, environment), lambda: not address.not_ready())
            yield address, supervisor


def require_running(supervisor: Supervisor) -> None:
    """Nothing is restarted: the games' clocks and the faults would be gone."""
    for role, child in supervisor.children.items():
        child.log.trim()
        if child.has_ended():
            raise CannotStart(f"The sandbox's {role} process {child.outcome}. {child.log.tail()}")


def _port_once_free(host: str, port: int) -> int:
    deadline = time.monotonic() + PORT_SECONDS
    while True:
        try:
            return web_port(host, port)
        except CannotStart:
            if time.monotonic() > deadline:
                raise
            pause()
