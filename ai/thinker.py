"""A time limit for compiled code, which no signal or exception can interrupt."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock, Thread
from time import monotonic
from typing import TypeVar

Answer = TypeVar("Answer")


class Thinker:
    """Does work on another thread, so that the caller can stop waiting for it.

    Work that overruns is left to finish. Only one piece runs at a time, so overruns cannot pile up
    and take the process's memory.
    """

    def __init__(self) -> None:
        self._busy = Lock()

    def think(self, work: Callable[[], Answer], seconds: float) -> Answer:
        """What `work` returns or raises, or `TimeoutError`."""
        deadline = monotonic() + seconds
        answer: Future[Answer] = Future()

        def run() -> None:
            try:
                answer.set_result(work())
            except Exception as error:
                answer.set_exception(error)
            finally:
                self._busy.release()

        if not self._busy.acquire(timeout=seconds):
            raise TimeoutError(f"Still busy with earlier work after {seconds} s.")
        try:
            # A thread for each call: a pool's would not survive a fork, and would hold up the exit.
            Thread(target=run, name="thinker", daemon=True).start()
        except RuntimeError:
            self._busy.release()
            raise
        return answer.result(max(deadline - monotonic(), 0))
