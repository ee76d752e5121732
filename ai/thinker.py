"""A time limit for compiled code, which no signal or exception can interrupt."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, TypeVar

Answer = TypeVar("Answer")


class Thinker:
    """Does work on another thread, so that the caller can stop waiting for it.

    Work that overruns is left to finish. There is one thread, so overruns cannot pile up, and the
    allocator keeps freed memory for only one. A standard pool's thread would not survive a fork,
    and would hold up the exit.
    """

    def __init__(self) -> None:
        self._starting = Lock()
        self._thread: Thread | None = None
        self._waiting: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()

    def think(self, work: Callable[[], Answer], seconds: float) -> Answer:
        """What `work` returns or raises, or `TimeoutError`."""
        with self._starting:
            if self._thread is None or not self._thread.is_alive():
                self._waiting = SimpleQueue()
                self._thread = Thread(target=self._serve, name="thinker", daemon=True)
                self._thread.start()
        answer: Future[Answer] = Future()
        self._waiting.put((work, answer))
        try:
            return answer.result(seconds)
        finally:
            # Work that has not begun by now never does.
            answer.cancel()

    def _serve(self) -> None:
        while True:
            work, answer = self._waiting.get()
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(work())
                except Exception as error:
                    answer.set_exception(error)
