"""Processes: how ours are run and as whom, the record of those that are running, and stopping them."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self, TypedDict

import psutil

from config.data_folder import CannotStart, write_private

SOURCE = Path(__file__).resolve().parents[2]

GRACE_SECONDS = 10
POLL_SECONDS = 0.05


def module_command(module: str, *arguments: str) -> list[str]:
    """Runs one of our own modules in another process."""
    # -P keeps a stray config.py or manage.py in the working folder from being imported instead of ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def module_environment() -> dict[str, str]:
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    if (SOURCE / "pyproject.toml").exists():  # A checkout need not be installed.
        paths = [str(SOURCE), environment.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return environment


class UserArguments(TypedDict, total=False):
    """The arguments with which `subprocess` changes user."""

    user: int
    group: int
    extra_groups: list[int]


@dataclass(frozen=True)
class SystemUser:
    """The user that a server runs as. Postgres refuses to be root."""

    uid: int
    gid: int

    @property
    def run_as(self) -> UserArguments:
        if self.uid == os.geteuid():
            return {}
        return {"user": self.uid, "group": self.gid, "extra_groups": []}

    def chown(self, path: Path) -> None:
        if self.run_as:
            os.chown(path, self.uid, self.gid)

    def can_enter(self, folder: Path) -> bool:
        test = ["/bin/sh", "-c", 'test -x "$0"', str(folder)]
        return subprocess.run(test, cwd="/", **self.run_as).returncode == 0

    def require_access(self, folder: Path, setting: str) -> None:
        for step in reversed([folder, *folder.parents]) if self.run_as else []:
            if not self.can_enter(step):
                raise CannotStart(
                    f"Postgres will not run as root, and other users cannot enter {step}. "
                    f"Set {setting} to a folder outside it, or run this as an ordinary user."
                )


@dataclass(frozen=True)
class ProcessRecord:
    """A process. Its start time tells it from a later one that was given the same id."""

    pid: int
    started: float
    stop_signal: int = signal.SIGTERM
    is_server: bool = False

    def find(self) -> psutil.Process | None:
        try:
            process = psutil.Process(self.pid)
            # Start times are reckoned from the time of boot, which wavers by a second as the clock is set.
            same = abs(process.create_time() - self.started) < 1.5
        except psutil.Error:
            return None
        return process if same and is_alive(process) else None


@dataclass
class RunState:
    """Who holds a data folder and what they have started: read by other commands, and after a crash."""

    command: str
    holder: ProcessRecord
    children: dict[str, ProcessRecord] = field(default_factory=dict)
    # Both are empty until the database is fit to use.
    urls: dict[str, str] = field(default_factory=dict)
    postgres_programs: str = ""

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            fields = json.loads(run_state_path(folder).read_text())
        except (FileNotFoundError, ValueError):  # A power cut may leave it empty, and leaves no process.
            return None
        fields["holder"] = ProcessRecord(**fields["holder"])
        fields["children"] = {role: ProcessRecord(**record) for role, record in fields["children"].items()}
        return cls(**fields)

    @classmethod
    def read_if_running(cls, folder: Path) -> Self | None:
        state = cls.read(folder)
        return state if state and state.holder.find() else None

    def write(self, folder: Path) -> None:
        write_private(run_state_path(folder), json.dumps(asdict(self), indent=2))


def run_state_path(folder: Path) -> Path:
    return folder / "run" / "ledger.json"


def is_alive(process: psutil.Process) -> bool:
    """A zombie is dead: in a container, nobody may ever collect it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stop_all(records: Collection[ProcessRecord]) -> None:
    """Postgres and Redis go last, so that the others can finish their writes."""
    _stop([record for record in records if not record.is_server])
    _stop([record for record in records if record.is_server])


def stop_orphans(folder: Path) -> None:
    """Call this with the folder's lock held."""
    state = RunState.read(folder)
    # If its holder lives, this folder is a copy of one in use, and the processes are the original's.
    if state and not state.holder.find():
        stop_all(state.children.values())
    run_state_path(folder).unlink(missing_ok=True)


def kill(processes: Collection[psutil.Process]) -> None:
    for process in processes:
        _send(process, signal.SIGKILL)
    _wait(processes)


def _stop(records: Collection[ProcessRecord]) -> None:
    leaders, descendants = [], []
    for record in records:
        if process := record.find():
            leaders.append(process)
            with suppress(psutil.NoSuchProcess):
                descendants += process.children(recursive=True)
            _send(process, record.stop_signal)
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
        time.sleep(POLL_SECONDS)
