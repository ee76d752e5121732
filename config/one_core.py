"""Keeps a web process's threads together on one core, and moves them if it gets crowded.

Only one of them can run Python at a time. Spread over several cores, they pass the GIL between
those some forty times a shot, and each time wake a core and leave their caches behind.
"""

import os
import random
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

import psutil

from core.scheduling.lanes import PASSWORD_LANE

LOOK_EVERY = 1
# In percent of a core.
CROWDED = 25
# The share of our work that another core must have room for. What can move away from it then will.
ENOUGH_ROOM = 0.8


def keep_to_one_core() -> None:
    if hasattr(os, "sched_setaffinity"):
        threading.Thread(target=_follow_the_room, name="one-core", daemon=True).start()


def better_core(core: int, busy: Mapping[int, float], ours: float) -> int:
    """`busy` is each core's use, which for `core` includes `ours`."""
    idlest = min(busy, key=busy.__getitem__)
    crowded = busy[core] - ours > CROWDED
    return idlest if crowded and 100 - busy[idlest] >= ours * ENOUGH_ROOM else core


def _follow_the_room() -> None:
    process = psutil.Process()
    core = process.cpu_num()
    while True:
        # This thread is never tied down, so it has the cores that the operator allows.
        allowed = os.sched_getaffinity(0)
        use = dict(enumerate(psutil.cpu_percent(percpu=True)))
        busy, ours = {each: use.get(each, 0.0) for each in allowed}, process.cpu_percent()
        if core not in allowed:
            core = random.choice(list(allowed))
        elif random.random() < 0.5:  # Two processes that share a core must not both leave it.
            core = better_core(core, busy, ours)
        for thread in threading.enumerate():
            if thread.native_id and thread is not threading.current_thread():
                # Hashing a password needs no GIL, so that can use another core.
                cores = allowed if thread.name.startswith(PASSWORD_LANE) else {core}
                with suppress(OSError):  # The thread has just ended, or the system forbids it.
                    os.sched_setaffinity(thread.native_id, cores)
        time.sleep(LOOK_EVERY)
