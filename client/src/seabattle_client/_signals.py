"""Being told to stop, with time to tidy up."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """A signal that would kill the process raises SystemExit instead. A program's own handlers stay."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    ours = [number for number in _ENDINGS if on_main_thread and signal.getsignal(number) is signal.SIG_DFL]
    for number in ours:
        signal.signal(number, _exit)
    try:
        yield
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


def _exit(number: int, frame: object) -> None:
    raise SystemExit(128 + number)
