"""Running one of our commands in a fork of `serve`, which has loaded all that it needs.

Beat and the workers then share that memory, about 75 MB, where each would have a copy of its own.
"""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from runpy import run_module
from typing import IO, NoReturn

from django.conf import settings
from django.core.management import execute_from_command_line
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from setproctitle import setproctitle

from config.data_folder import CannotStart
from config.start_checks import check_before
from core.subjects import modules_named

# On macOS, system libraries may crash in a fork.
CAN_FORK = sys.platform == "linux"


def load_what_forks_share() -> None:
    modules_named("tasks")
    MigrationLoader(None)  # For the check of the schema.
    for module in (
        "config.management.commands.worker",
        "config.broker",
        "celery.apps.worker",
        "celery.apps.beat",
    ):
        import_module(module)


class Fork:
    """As much of `subprocess.Popen` as the supervisor uses."""

    def __init__(
        self, arguments: Sequence[str], folder: Path, environment: dict[str, str], log: IO[bytes]
    ) -> None:
        gc.freeze()  # A collection would write to every page.
        sys.stdout.flush()
        self.returncode: int | None = None
        self.pid = os.fork()
        if not self.pid:
            _become(arguments, folder, environment, log)

    def poll(self) -> int | None:
        if self.returncode is None:
            ended, status = os.waitpid(self.pid, os.WNOHANG)
            self.returncode = os.waitstatus_to_exitcode(status) if ended else None
        return self.returncode


def _become(arguments: Sequence[str], folder: Path, environment: dict[str, str], log: IO[bytes]) -> NoReturn:
    """It never returns into `serve`'s own code, which would stop the service."""
    status = 1
    try:
        _leave_serve(log)
        os.chdir(folder)
        os.environ.update(environment)
        _read_settings_again()
        sys.argv = ["seabattle", *arguments]
        setproctitle(" ".join(sys.argv))
        check_before(sys.argv[1:])
        execute_from_command_line(sys.argv)
        status = 0
    except SystemExit as end:
        status = int(bool(end.code))
    except CannotStart as refusal:
        print(refusal, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _leave_serve(log: IO[bytes]) -> None:
    os.setsid()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    for source, target in ((os.open(os.devnull, os.O_RDONLY), 0), (log.fileno(), 1), (log.fileno(), 2)):
        os.dup2(source, target)
    # The folder's lock and the watchdog's pipe must close when `serve` dies.
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))


def _read_settings_again() -> None:
    """`serve` read them before it had started Postgres and Redis."""
    fresh = {name: value for name, value in run_module("config.settings").items() if name.isupper()}
    connections["default"].settings_dict.update(fresh.pop("DATABASES")["default"])
    for name, value in fresh.items():
        setattr(settings, name, value)
