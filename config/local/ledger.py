"""Who holds a data folder and what they have started: read by other commands, and after a crash."""

import json
import signal
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import psutil

from config.local.private import write_private


@dataclass(frozen=True)
class Entry:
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
class Ledger:
    command: str
    holder: Entry
    children: dict[str, Entry] = field(default_factory=dict)
    # Both are empty until the database is fit to use.
    urls: dict[str, str] = field(default_factory=dict)
    postgres_programs: str = ""

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            fields = json.loads(ledger_path(folder).read_text())
        except (FileNotFoundError, ValueError):  # A power cut may leave it empty, and leaves no process.
            return None
        fields["holder"] = Entry(**fields["holder"])
        fields["children"] = {role: Entry(**entry) for role, entry in fields["children"].items()}
        return cls(**fields)

    @classmethod
    def of_living_holder(cls, folder: Path) -> Self | None:
        ledger = cls.read(folder)
        return ledger if ledger and ledger.holder.find() else None

    def write(self, folder: Path) -> None:
        write_private(ledger_path(folder), json.dumps(asdict(self), indent=2))


def ledger_path(folder: Path) -> Path:
    return folder / "run" / "ledger.json"


def is_alive(process: psutil.Process) -> bool:
    """A zombie is dead: in a container, nobody may ever collect it."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
