"""Stopping processes: our own children, or those that a killed holder of the data folder left."""

import signal
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import psutil

from config.local.interrupts import TICK
from config.local.ledger import Entry, Ledger, is_alive, ledger_path

GRACE_SECONDS = 10


def stop_all(entries: Collection[Entry]) -> None:
    """Postgres and Redis go last, so that the others can finish their writes."""
    _stop([entry for entry in entries if not entry.is_server])
    _stop([entry for entry in entries if entry.is_server])


def stop_orphans(folder: Path) -> None:
    """Call this with the folder's lock held."""
    ledger = Ledger.read(folder)
    # If its holder lives, this folder is a copy of one in use, and the processes are the original's.
    if ledger and not ledger.holder.find():
        stop_all(ledger.children.values())
    ledger_path(folder).unlink(missing_ok=True)


def kill(processes: Collection[psutil.Process]) -> None:
    for process in processes:
        _send(process, signal.SIGKILL)
    _wait(processes)


def _stop(entries: Collection[Entry]) -> None:
    leaders, descendants = [], []
    for entry in entries:
        if process := entry.find():
            leaders.append(process)
            with suppress(psutil.NoSuchProcess):
                descendants += process.children(recursive=True)
            _send(process, entry.stop_signal)
    for process in leaders + descendants:
        _send(process, signal.SIGCONT)  # A suspended process hears nothing else.
    _wait(leaders)
    kill(leaders + descendants)


def _send(process: psutil.Process, number: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process.send_signal(number)


def _wait(processes: Collection[psutil.Process]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(TICK)
