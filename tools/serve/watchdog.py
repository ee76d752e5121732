"""Cleans up after a holder of the data folder that was killed outright."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tools.serve.processes import RunState, module_command, module_environment, run_state_path, stop_all


@contextmanager
def watchdog(folder: Path, lock: IO[bytes], *, temporary: bool) -> Iterator[None]:
    """A shell waits on a pipe that only our death can close, and then runs this module.

    It shares the folder's lock, so the next `serve` cannot start until it has finished.
    """
    clean_up = module_command(__name__, str(folder), "remove" if temporary else "keep")
    with subprocess.Popen(
        ["/bin/sh", "-c", 'read -r line; exec "$@"', "watchdog", *clean_up],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=module_environment(),
        pass_fds=[lock.fileno()],
        start_new_session=True,
    ) as shell:
        try:
            yield
        finally:
            shell.kill()


def _clean_up(folder: Path, action: str) -> None:
    if state := RunState.read(folder):
        stop_all(state.children.values())
        run_state_path(folder).unlink()
    if action == "remove":
        shutil.rmtree(folder)


if __name__ == "__main__":
    _clean_up(Path(sys.argv[1]), sys.argv[2])
