"""The builder's program, as a process."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress

from tools.sandbox.environment import AS_GIVEN

TAIL_BYTES = 2000
TAIL_LINES = 8


class Program:
    def __init__(self, command: Sequence[str], variables: Mapping[str, str]) -> None:
        self._command = command
        self._environment = {**AS_GIVEN, **variables}
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self.start()

    def start(self) -> None:
        # In a session of its own, so that whatever it starts can be stopped with it.
        self._process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,
        )

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._process.poll()

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def finish(self) -> list[str]:
        """Stops it, and gives the last lines that it printed."""
        self.kill()
        with self._output as output:
            output.seek(max(output.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
            return output.read().decode(errors="replace").strip().splitlines()[-TAIL_LINES:]
