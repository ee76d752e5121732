"""Ctrl-C and SIGTERM, felt only while waiting.

An exception raised straight from a signal handler could land between starting a process and noting it down,
or in the middle of stopping one. Either would leave it running.
"""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TICK = 0.05

_received: list[int] = []


class Interrupted(BaseException):
    pass


def pause(seconds: float = TICK) -> None:
    time.sleep(seconds)
    if _received:
        raise Interrupted


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Leave the block, quietly, at the first `pause` after a signal to stop."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As `nohup` leaves it.
        numbers.append(signal.SIGHUP)
    previous = {number: signal.signal(number, lambda sent, _: _received.append(sent)) for number in numbers}
    try:
        with suppress(Interrupted):
            yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        _received.clear()
