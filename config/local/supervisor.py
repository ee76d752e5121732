"""Holds a data folder, and answers for every process started in it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import psutil

from config.local.child import Child, Recipe
from config.local.console import note
from config.local.errors import CannotStart
from config.local.interrupts import pause
from config.local.ledger import Entry, Ledger, ledger_path
from config.local.locks import try_lock
from config.local.stopping import stop_all, stop_orphans
from config.local.watchdog import watchdog

# Generous, because Postgres may have a long journal to replay after a crash.
SERVER_START_SECONDS = 300


class Supervisor:
    def __init__(self, folder: Path, command: str) -> None:
        self.folder = folder
        self.children: dict[str, Child] = {}
        me = psutil.Process()
        self.ledger = Ledger(command, Entry(me.pid, me.create_time()))
        self.record()

    def start(self, recipe: Recipe) -> Child:
        child = self.children[recipe.role] = Child(recipe, self.folder)
        self.record()
        return child

    def finish(self, child: Child, failure: str) -> None:
        """Wait for a child that has one job to do."""
        while not child.has_ended():
            pause()
        del self.children[child.recipe.role]
        self.record()
        if child.process.returncode != 0:
            raise CannotStart(f"{failure} {child.log.last_words()}")

    def start_server(self, recipe: Recipe, answers: Callable[[], bool]) -> None:
        child = self.start(recipe)
        deadline = time.monotonic() + SERVER_START_SECONDS
        while not answers():
            if child.has_ended() or time.monotonic() > deadline:
                raise CannotStart(f"{recipe.role.title()} did not start. {child.log.last_words()}")
            pause()

    def tend(self) -> None:
        """Start again whatever has died, once its delay is over."""
        for role, child in self.children.items():
            child.log.trim()
            if child.restart_at is None and child.has_ended():
                delay = child.plan_restart()
                when = f"in {delay:g} s" if delay else "now"
                note(f"The {role} process {child.ending}; starting it again {when}. See {child.log.path}")
            if child.restart_at is not None and child.restart_at <= time.monotonic():
                try:
                    child.start()
                    self.record()
                except OSError as error:  # Out of memory or disk, perhaps briefly: the others carry on.
                    note(f"Trouble starting the {role} process: {error}")
                    if child.has_ended():
                        child.started_at = time.monotonic()
                        child.plan_restart()

    def publish(self, urls: dict[str, str]) -> None:
        """Let other commands use this database; with no URLs, stop them."""
        self.ledger.urls = urls
        self.record()

    def record(self) -> None:
        self.ledger.children = {role: child.entry for role, child in self.children.items()}
        self.ledger.write(self.folder)

    def stop(self) -> None:
        stop_all([child.entry for child in self.children.values()])
        for child in self.children.values():
            child.has_ended()
        ledger_path(self.folder).unlink(missing_ok=True)


def try_claim(folder: Path) -> IO[bytes] | None:
    return try_lock(folder / "run" / "holder.lock")


def claim(folder: Path) -> IO[bytes]:
    """The folder's lock, or a refusal that names who has it."""
    deadline = time.monotonic() + 60
    while (lock := try_claim(folder)) is None:
        if ledger := Ledger.of_living_holder(folder):
            holder = f"`{ledger.command}` (process {ledger.holder.pid})"
        elif time.monotonic() > deadline:
            holder = "a process that cannot be seen from here"
        else:  # The holder has only just begun, or is dead and its watchdog is at work.
            pause()
            continue
        raise CannotStart(
            f"The data folder {folder} is in use by {holder}. "
            "Stop that first, or set SEABATTLE_DATA to another folder."
        )
    return lock


@contextmanager
def supervising(
    folder: Path, lock: IO[bytes], command: str, *, temporary: bool = False
) -> Iterator[Supervisor]:
    """Takes over the folder's lock. However the block is left, nothing started in it goes on running."""
    with lock:
        stop_orphans(folder)
        with watchdog(folder, lock, temporary=temporary):
            supervisor = Supervisor(folder, command)
            try:
                yield supervisor
            finally:
                supervisor.stop()
