"""Locks a data folder, starts processes in it, restarts those that die, and stops them all on Ctrl-C."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Protocol

import psutil

from config.data_folder import CannotStart, open_private
from tools.serve.processes import (
    POLL_SECONDS,
    ProcessRecord,
    RunState,
    UserArguments,
    module_environment,
    run_state_path,
    stop_all,
    stop_orphans,
)
from tools.serve.watchdog import watchdog

_signals_received: list[int] = []

LARGEST_LOG_BYTES = 10_000_000
TAIL_BYTES = 4000
TAIL_LINES = 12

# A child that lasts this long was not in a crash loop.
STEADY_SECONDS = 10
LONGEST_RESTART_DELAY = 15

# Generous, because Postgres may have a long journal to replay after a crash.
SERVER_START_SECONDS = 300


def note(text: str) -> None:
    """Tell the user of progress or trouble, apart from a command's own output."""
    with suppress(OSError):  # The terminal may have gone, and the service must still be stopped in order.
        print(text, file=sys.stderr, flush=True)


class Interrupted(BaseException):
    pass


def pause(seconds: float = POLL_SECONDS) -> None:
    time.sleep(seconds)
    if _signals_received:
        raise Interrupted


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Leave the block, quietly, at the first `pause` after Ctrl-C or SIGTERM.

    An exception raised straight from a signal handler could land between starting a process and recording
    it, or in the middle of stopping one. Either would leave it running.
    """
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As `nohup` leaves it.
        numbers.append(signal.SIGHUP)
    previous = {
        number: signal.signal(number, lambda sent, _: _signals_received.append(sent)) for number in numbers
    }
    try:
        with suppress(Interrupted):
            yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        _signals_received.clear()


def try_lock(path: Path, *, shared: bool = False) -> IO[bytes] | None:
    """None if it is taken. Closing the file releases it, and so does a crash, so none is ever stale."""
    file = open(path, "ab", opener=open_private)  # noqa: SIM115
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def wait_for_lock(path: Path) -> IO[bytes]:
    while (lock := try_lock(path)) is None:
        pause()
    return lock


class Log:
    """A child's output, kept in the data folder so that the console stays quiet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.run_offset = 0

    def open(self) -> IO[bytes]:
        self.trim()
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        file = self.path.open("ab")
        self.run_offset = file.tell()
        return file

    def trim(self) -> None:
        """Set a full log aside. It is copied, not renamed, because the child keeps it open."""
        with suppress(OSError):  # Neither a full disk nor a deleted log is a reason to stop serving.
            if self.path.stat().st_size > LARGEST_LOG_BYTES:
                shutil.copyfile(self.path, self.path.with_suffix(".old"))
                os.truncate(self.path, 0)
                self.run_offset = 0

    def lines(self) -> list[str]:
        """The latest run's output."""
        with suppress(OSError):
            return self.path.read_bytes()[self.run_offset :].decode(errors="replace").splitlines()
        return []

    def tail(self) -> str:
        """The end of the latest run's output, and where the rest is."""
        lines = []
        with suppress(OSError), self.path.open("rb") as file:
            file.seek(max(self.run_offset, self.path.stat().st_size - TAIL_BYTES))
            lines = file.read().decode(errors="replace").strip().splitlines()[-TAIL_LINES:]
        if not lines:
            return f"It wrote nothing to {self.path}."
        return f"The end of {self.path}:\n" + textwrap.indent("\n".join(lines), "    ")


class Process(Protocol):
    pid: int
    returncode: Any

    def poll(self) -> int | None: ...


@dataclass(frozen=True)
class ChildSpec:
    role: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=module_environment)
    run_as: UserArguments = field(default_factory=UserArguments)
    stop_signal: int = signal.SIGTERM
    is_server: bool = False
    before_start: Callable[[], None] | None = None
    # Starts it in place of `command`, given the folder, the environment and the log.
    fork: Callable[[Path, dict[str, str], IO[bytes]], Process] | None = None


class Child:
    """One process that we start, and may start again."""

    def __init__(self, spec: ChildSpec, folder: Path) -> None:
        self.spec = spec
        self.folder = folder
        self.log = Log(folder / "logs" / f"{spec.role}.log")
        self.crashes = 0
        self.restart_at: float | None = None
        self.start()

    def start(self) -> None:
        spec = self.spec
        if spec.before_start:
            spec.before_start()
        with self.log.open() as output:
            self.process = (
                spec.fork(self.folder, spec.environment, output) if spec.fork else self._run(output)
            )
        pid = self.process.pid
        self.record = ProcessRecord(pid, psutil.Process(pid).create_time(), spec.stop_signal, spec.is_server)
        self.started_at = time.monotonic()
        self.restart_at = None

    def _run(self, output: IO[bytes]) -> Process:
        # In a session of its own, Ctrl-C reaches only us, and we choose the order of stopping.
        return subprocess.Popen(
            self.spec.command,
            cwd=self.folder,
            env=self.spec.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            **self.spec.run_as,
        )

    def has_ended(self) -> bool:
        if self.process.returncode is None and self.process.poll() is not None:
            # A killed worker's own children would go on taking tasks beside their replacements.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        return self.process.returncode is not None

    def plan_restart(self) -> float:
        """Set the time of the next start, and return the seconds until then."""
        now = time.monotonic()
        self.crashes = 1 if now - self.started_at > STEADY_SECONDS else self.crashes + 1
        delay = restart_delay(self.crashes)
        self.restart_at = now + delay
        return delay

    @property
    def outcome(self) -> str:
        code = self.process.returncode
        return f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"


def restart_delay(crashes: int) -> float:
    """No delay after a lone crash; then half a second, doubling."""
    return 0 if crashes < 2 else min(0.5 * 2.0 ** min(crashes - 2, 10), LONGEST_RESTART_DELAY)


class Supervisor:
    def __init__(self, folder: Path, command: str) -> None:
        self.folder = folder
        self.children: dict[str, Child] = {}
        me = psutil.Process()
        self.state = RunState(command, ProcessRecord(me.pid, me.create_time()))
        self.save_state()

    def start(self, spec: ChildSpec) -> Child:
        child = self.children[spec.role] = Child(spec, self.folder)
        self.save_state()
        return child

    def finish(self, child: Child, failure: str) -> None:
        """Wait for a child that has one job to do."""
        while not child.has_ended():
            pause()
        del self.children[child.spec.role]
        self.save_state()
        if child.process.returncode != 0:
            raise CannotStart(f"{failure} {child.log.tail()}")

    def start_server(self, spec: ChildSpec, is_up: Callable[[], bool]) -> None:
        child = self.start(spec)
        deadline = time.monotonic() + SERVER_START_SECONDS
        while not is_up():
            if child.has_ended() or time.monotonic() > deadline:
                raise CannotStart(f"{spec.role.title()} did not start. {child.log.tail()}")
            pause()

    def restart_dead(self) -> None:
        """Start again whatever has died, once its delay is over, and trim the logs."""
        for role, child in self.children.items():
            child.log.trim()
            if child.restart_at is None and child.has_ended():
                delay = child.plan_restart()
                when = f"in {delay:g} s" if delay else "now"
                note(f"The {role} process {child.outcome}; starting it again {when}. See {child.log.path}")
            if child.restart_at is not None and child.restart_at <= time.monotonic():
                try:
                    child.start()
                    self.save_state()
                except OSError as error:  # Out of memory or disk, perhaps briefly: the others carry on.
                    note(f"Trouble starting the {role} process: {error}")
                    if child.has_ended():
                        child.started_at = time.monotonic()
                        child.plan_restart()

    def publish(self, urls: dict[str, str]) -> None:
        """Offer these servers to other commands. With no URLs, withdraw the offer."""
        self.state.urls = urls
        self.save_state()

    def save_state(self) -> None:
        self.state.children = {role: child.record for role, child in self.children.items()}
        self.state.write(self.folder)

    def stop(self) -> None:
        stop_all([child.record for child in self.children.values()])
        for child in self.children.values():
            child.has_ended()
        run_state_path(self.folder).unlink(missing_ok=True)


def try_lock_folder(folder: Path) -> IO[bytes] | None:
    return try_lock(folder / "run" / "holder.lock")


def lock_folder(folder: Path) -> IO[bytes]:
    """The folder's lock, or a refusal that names who has it."""
    deadline = time.monotonic() + 60
    while (lock := try_lock_folder(folder)) is None:
        if state := RunState.read_if_running(folder):
            holder = f"`{state.command}` (process {state.holder.pid})"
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
