"""The real `serve`, in a temporary data folder and on a free port, for end-to-end tests."""

import re
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self, TypeVar

from config.data_folder import cache_path, make_folders
from tests.support.template import copy_template, has_template
from tools.serve.ports import free_port
from tools.serve.postgres import temporary_folder
from tools.serve.processes import RunState, module_command, module_environment, stop_orphans
from tools.serve.supervisor import lock_folder

T = TypeVar("T")

ROLES = ("postgres", "redis", "web", "beat", "clock", "computer", "analysis")

# Of the developer's own settings, only those that say where Postgres and Redis come from carry over.
INHERITED = ("SEABATTLE_CACHE", "SEABATTLE_DOWNLOAD")
# Without cached bytecode, each of a start's eight Python processes would compile Django anew.
IGNORED = ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "SEABATTLE_", "DJANGO_", "PYTHONDONTWRITEBYTECODE")


def eventually(look: Callable[[], T | None], what: str, seconds: float = 60, *, fleeting: bool = False) -> T:
    """The first true thing that `look` returns.

    In a long wait, looks as costly as a request grow rarer, unless what is awaited is `fleeting`.
    """
    began = looked = time.monotonic()
    while not (found := look()):
        now = time.monotonic()
        assert now - began < seconds, f"Waited {seconds} s for {what}."
        rest = 0 if fleeting else min((now - began) / 5, (now - looked) * 20, 0.3)
        time.sleep(max(rest, 0.05))
        looked = time.monotonic()
    return found


def clean_environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in module_environment().items()
        if name in INHERITED or not name.startswith(IGNORED)
    }
    return kept | shared_numba_cache()


def shared_numba_cache() -> dict[str, str]:
    """Hard is then compiled once for all tests, and for `bench`."""
    make_folders(cache_path(), 0o755)
    return {"NUMBA_CACHE_DIR": str(cache_path() / "numba")}


class Service:
    """Entering starts it; leaving stops it and removes its folder.

    `env` is read at each start, and may be changed in between. `program` stands in for `manage.py`.
    The database is a copy of the run's template, which is `durable` only for a test that crashes Postgres.
    A `fresh` service starts from nothing, as a user's first does, and takes several seconds longer.
    """

    def __init__(
        self,
        env: dict[str, str] | None = None,
        program: Sequence[str] | None = None,
        *,
        fresh: bool = False,
        durable: bool = False,
    ) -> None:
        self.fresh, self.durable = fresh, durable
        self.env = dict(env or {})
        self.program = list(program or module_command("manage"))
        self.port = 0
        if self.env.get("EMAIL_URL") and "SEABATTLE_URL" not in self.env:
            self.port = free_port()
            self.env["SEABATTLE_URL"] = f"http://127.0.0.1:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.home = stack.enter_context(temporary_folder())
            self.home.chmod(0o711)
            # With a space in its name, every end-to-end test also shows that paths are never split.
            self.folder = self.home / "sea battle"
            self.console = self.home / "console.txt"
            if has_template() and not self.fresh and "DATABASE_URL" not in self.env:
                copy_template(self.folder, clean_environment(), durable=self.durable)
            stack.callback(self._clean_up)
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def start(self) -> None:
        """Return once a game can be played. A later start has the same folder and port."""
        assert self.process is None or self.process.poll() is not None, "serve is already running."
        with self.console.open("ab") as console:
            earlier = console.tell()
            self.process = process = subprocess.Popen(
                [*self.program, "serve", "--port", str(self.port)],
                cwd=self.home,
                env=self.environment(),
                stdin=subprocess.DEVNULL,
                stdout=console,
                stderr=console,
            )

        def announcement() -> re.Match[str] | None:
            assert process.poll() is None, f"serve did not start:\n{self.output()}"
            return re.search(r"ready at (http://\S+:(\d+))/", self.console.read_bytes()[earlier:].decode())

        found = eventually(announcement, "serve to be ready", seconds=240)
        self.url, self.port = found[1], int(found[2])
        urls = self._state().urls
        self.database_url, self.redis_url = urls["DATABASE_URL"], urls["REDIS_URL"]

    def stop(self) -> int:
        """Send SIGTERM, unless it has ended already, and return the exit status."""
        assert self.process is not None
        self.process.terminate()
        return self.process.wait(timeout=90)

    def pid(self, role: str) -> int:
        """The latest process of "serve" or one of ROLES. It changes when `serve` restarts that role."""
        state = self._state()
        return state.holder.pid if role == "serve" else state.children[role].pid

    def manage(self, *args: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run a command on this service's data folder, whether or not `serve` is running."""
        done = subprocess.run(
            [*self.program, *args],
            cwd=self.home,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0 or not check, f"{args} failed:\n{done.stdout}{done.stderr}"
        return done

    def output(self) -> str:
        """All that `serve` has printed, and then each of its children's logs."""
        files = [self.console, *sorted(self.folder.glob("logs/*.log"))]
        return "\n".join(f"--- {file.name}\n{file.read_text(errors='replace')}" for file in files)

    def environment(self) -> dict[str, str]:
        return clean_environment() | {"SEABATTLE_DATA": str(self.folder)} | self.env

    def _state(self) -> RunState:
        state = RunState.read(self.folder)
        assert state is not None, "serve is not running."
        return state

    def _clean_up(self) -> None:
        if self.process is None:
            return
        try:
            self.process.send_signal(signal.SIGCONT)
            self.stop()
        finally:
            self.process.kill()
            self.process.wait()
            if (self.folder / "run").exists():
                with lock_folder(self.folder):
                    stop_orphans(self.folder)
