"""One process that we start, and may start again."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from config.local.account import Switch
from config.local.ledger import Entry
from config.local.logs import Log
from config.local.python import module_environment

# A child that lasts this long was not in a crash loop.
STEADY_SECONDS = 10
LONGEST_DELAY = 15


@dataclass(frozen=True)
class Recipe:
    role: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=module_environment)
    switch: Switch = field(default_factory=Switch)
    stop_signal: int = signal.SIGTERM
    is_server: bool = False
    before_start: Callable[[], None] | None = None


class Child:
    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self.recipe = recipe
        self.folder = folder
        self.log = Log(folder / "logs" / f"{recipe.role}.log")
        self.crashes = 0
        self.restart_at: float | None = None
        self.start()

    def start(self) -> None:
        recipe = self.recipe
        if recipe.before_start:
            recipe.before_start()
        with self.log.open() as output:
            # In a session of its own, Ctrl-C reaches only us, and we choose the order of stopping.
            self.process = subprocess.Popen(
                recipe.command,
                cwd=self.folder,
                env=recipe.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **recipe.switch,
            )
        pid = self.process.pid
        self.entry = Entry(pid, psutil.Process(pid).create_time(), recipe.stop_signal, recipe.is_server)
        self.started_at = time.monotonic()
        self.restart_at = None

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
    def ending(self) -> str:
        code = self.process.returncode
        return f"was ended by signal {-code}" if code < 0 else f"exited with status {code}"


def restart_delay(crashes: int) -> float:
    """None after a lone crash; then half a second, doubling."""
    return 0 if crashes < 2 else min(0.5 * 2.0 ** min(crashes - 2, 10), LONGEST_DELAY)
