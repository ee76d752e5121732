"""Spends CPU when asked, itself and in children, and says how much by their own clocks."""

import os
import sys
import time

SECONDS = 0.2


def burn():
    started = time.process_time()
    while time.process_time() < started + SECONDS:
        os.urandom(4096)  # System time counts too.
    return time.process_time() - started


def burn_in_a_child(*, ends):
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        burn()
        os.write(writing, str(time.process_time()).encode())
        if not ends:
            os.read(alive, 1)
        os._exit(0)
    if ends:
        os.waitpid(child, 0)
    return float(os.read(reading, 100))


if __name__ == "__main__":
    # Its children read the end of this pipe when it has gone.
    alive, keeping_alive = os.pipe()
    os.register_at_fork(after_in_child=lambda: os.close(keeping_alive))
    for _ in sys.stdin:
        print(burn() + burn_in_a_child(ends=True) + burn_in_a_child(ends=False), flush=True)
