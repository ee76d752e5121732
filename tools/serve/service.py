"""`serve`, from an empty machine to a game that can be played, and back."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from config.celery import WORKERS
from config.data_folder import CannotStart, prepare_folder
from tools.serve.commands import ensure_secret_key, ensure_servers, manage, migrate
from tools.serve.forks import CAN_FORK, Fork, load_what_forks_share
from tools.serve.ports import Address, web_port
from tools.serve.supervisor import (
    ChildSpec,
    Interrupted,
    Supervisor,
    lock_folder,
    note,
    pause,
    supervising,
    until_interrupted,
)

NEEDED_TO_PLAY = ("clock", "computer")
START_SECONDS = 300
CRASHES_AT_START = 3


def serve(folder: Path, host: str, port: int, on_ready: Callable[[Address], None]) -> None:
    """Run until a signal to stop."""
    prepare_folder(folder)
    with until_interrupted(), supervising(folder, lock_folder(folder), "serve") as supervisor:
        # Only now, since the port may have been held by what a killed `serve` left.
        address = Address(host, web_port(host, port))
        note("Starting Sea Battle...")
        try:
            _prepare(supervisor)
            _start_roles(supervisor, address)
            wait_until_playable(supervisor, address)
            on_ready(address)
            while True:
                pause(0.2)
                supervisor.restart_dead()
        except Interrupted:
            note("Stopping...")


def _prepare(supervisor: Supervisor) -> None:
    ensure_secret_key(supervisor.folder)
    # The web process serves static files from the code, but WhiteNoise warns if this folder is missing.
    (supervisor.folder / "static").mkdir(exist_ok=True)
    urls = ensure_servers(supervisor)
    migrate(supervisor)
    supervisor.publish(urls)


def _start_roles(supervisor: Supervisor, address: Address) -> None:
    folder = supervisor.folder
    supervisor.start(
        ChildSpec("web", *manage(folder, "web", "--host", address.host, "--port", str(address.port)))
    )
    load_what_forks_share()
    _start_fork(supervisor, address, "beat", "beat")
    for queue in WORKERS:
        ready_file = _ready_file(folder, queue)
        ready_file.unlink(missing_ok=True)
        _start_fork(supervisor, address, queue, "worker", queue, "--ready-file", str(ready_file))


def _start_fork(supervisor: Supervisor, address: Address, role: str, *arguments: str) -> None:
    command, environment = manage(supervisor.folder, *arguments)
    environment["SEABATTLE_URL"] = environment.get("SEABATTLE_URL") or address.url
    supervisor.start(
        ChildSpec(role, command, environment, fork=partial(Fork, arguments) if CAN_FORK else None)
    )


def wait_until_playable(supervisor: Supervisor, address: Address) -> None:
    began = time.monotonic()
    explained = False
    while True:
        workers = [queue for queue in NEEDED_TO_PLAY if not _ready_file(supervisor.folder, queue).exists()]
        if not (waiting := address.not_ready() + workers):
            return
        waited = time.monotonic() - began
        if waited > START_SECONDS:
            raise CannotStart(
                f"Still not ready after {START_SECONDS} s: {', '.join(waiting)}. "
                f"The logs are in {supervisor.folder / 'logs'}."
            )
        if waiting == ["computer"] and waited > 10 and not explained:
            note("Compiling the computer player, which is slow only the first time...")
            explained = True
        pause(0.1)
        supervisor.restart_dead()
        for role, child in supervisor.children.items():
            if child.crashes >= CRASHES_AT_START and child.has_ended():
                raise CannotStart(f"The {role} process will not stay up. {child.log.tail()}")


def _ready_file(folder: Path, queue: str) -> Path:
    return folder / "run" / f"{queue}.ready"
