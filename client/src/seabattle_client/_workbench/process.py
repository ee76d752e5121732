"""A bot's process, which may crash, hang or chatter without harm to ours."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from seabattle_client._workbench.misnamed import why_not_started, windows_line_ends

LONGEST_LINE = 65_536
OUTPUT_SHOWN = 8_000
OUTPUT_KEPT = 4_000_000
# The first answer also has to wait for an interpreter or a compiler.
STARTING_FACTOR = 3
# For a process to end by itself, before it is killed.
GRACE_SECONDS = 0.5

_LINE_END = re.compile(rb"[\r\n]")


class BotFailed(Exception):
    """The message says what the bot did, and follows its name: "gave no answer"."""


class NotStarted(BotFailed):
    """No game is to blame."""

    def __init__(self, why: str) -> None:
        super().__init__(f"could not be started: {why}")


class Process:
    """Answers come as lines of its standard output. Its error output is kept until asked for."""

    def __init__(self, command: Sequence[str] | str, timeout: float, advice: str) -> None:
        """`advice` is for the author of a bot that is late."""
        # On Windows a command is one string, and no #! line counts.
        program = "" if isinstance(command, str) else command[0]
        if why := windows_line_ends(program):
            raise NotStarted(why)
        self._advice = advice
        self._timeout, self._allowed = timeout, timeout * STARTING_FACTOR
        self._deadline: float | None = None
        self._overdue = False
        # Until a failure has been reported. One that has died unseen must not be quietly replaced.
        self.usable = True
        self._unread, self._after_return = b"", False
        self._closed = threading.Event()
        # A file and not a pipe, so that all that was printed before an answer is there with the answer.
        self._output = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        # A fixed hash seed fixes the order of a Python bot's sets, which would otherwise change its shots.
        env = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
        env.pop("SEABATTLE_PASSWORD", None)
        try:
            # In a session of its own, whatever it starts can be ended with it.
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._output,
                env=env,
                start_new_session=True,
            )
        except OSError as error:
            self._output.close()
            why = why_not_started(program, error) if program else f"{error.strerror}."
            raise NotStarted(why) from None
        assert self._child.stdin is not None
        assert self._child.stdout is not None
        self._questions, self._answers = self._child.stdin, self._child.stdout
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def send(self, question: bytes) -> None:
        self._deadline = time.monotonic() + self._allowed
        # If it has gone, reading its answer will tell how.
        with suppress(OSError):
            self._questions.write(question)
            self._questions.flush()
        self._deadline = None

    def answer(self) -> str:
        self._deadline = time.monotonic() + self._allowed
        line = self._read_line()
        self._deadline = None
        self.usable = line is not None and not self._overdue
        if self._overdue:
            raise BotFailed(f"gave no answer in {self._allowed:g} s. {self._advice}")
        if line is None:
            raise BotFailed(f"{self._ending()} before it answered.")
        self._allowed = self._timeout
        return line.decode("utf-8-sig", "replace").strip()

    def take_output(self) -> str:
        """The end of what it has printed since this was last asked."""
        if not (size := self._output.seek(0, os.SEEK_END)):
            return ""
        self._output.seek(max(size - OUTPUT_SHOWN, 0))
        text = self._output.read(OUTPUT_SHOWN).decode(errors="replace")
        self._output.truncate(0)
        self._output.seek(0)
        return text if size <= OUTPUT_SHOWN else f"...{text}"

    def kill(self) -> None:
        """May be called from any thread. Whoever is waiting for an answer then gets `BotFailed`."""
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)

    def end(self) -> None:
        """What it printed can still be taken."""
        self.usable = False
        self.kill()
        self._child.wait()

    def close(self) -> None:
        try:
            with suppress(OSError):
                self._questions.close()
            self._ending()
        finally:
            self.kill()
            self._closed.set()
            self._watcher.join()
            self._child.wait()
            self._answers.close()
            self._output.close()

    def _read_line(self) -> bytes | None:
        """Python's own reader would wait to see what follows a carriage return, and nothing may."""
        while True:
            if self._after_return:
                self._unread = self._unread.lstrip(b"\r")
                self._after_return, self._unread = not self._unread, self._unread.removeprefix(b"\n")
            if end := _LINE_END.search(self._unread):
                line, self._unread = self._unread[: end.start()], self._unread[end.end() :]
                self._after_return = end[0] == b"\r"
                return line
            if len(self._unread) > LONGEST_LINE or not (
                more := os.read(self._answers.fileno(), LONGEST_LINE)
            ):
                line, self._unread = self._unread, b""
                return line or None
            self._unread += more

    def _ending(self) -> str:
        try:
            status = self._child.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"exited with status {status}" if status >= 0 else f"was ended by signal {-status}"

    def _watch(self) -> None:
        while not self._closed.wait(0.1):
            if os.fstat(self._output.fileno()).st_size > OUTPUT_KEPT:
                self._output.truncate(0)
            deadline = self._deadline
            if deadline is not None and time.monotonic() > deadline:
                self._overdue = True
                # An interrupted Python program prints where it was.
                with suppress(OSError, ValueError):
                    self._child.send_signal(signal.SIGINT)
                self._ending()
                self.kill()
            elif deadline is not None and self._child.poll() is not None:
                # Something that it started may be holding its output open.
                self.kill()
