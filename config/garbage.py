"""When a web process collects garbage. A collection holds up every request for as long as it takes.

Python goes by how many objects have been made. But streams that stay open keep replacing theirs, so it looks
seldom at the young ones, which then are many, and often at the old, which takes 0.65 s with 10,000 streams.
"""

import gc
import logging
import sys
import threading
import time

YOUNG_EVERY = 0.5
# In looks at the young. Counting the process's memory takes a millisecond or two.
WEIGH_EVERY = 20
# The old are looked at only when the process holds this many times what it held after the last such look.
GROWTH = 1.5
WORTH_LOGGING_SECONDS = 0.25
_NEVER = 2**31 - 1

logger = logging.getLogger(__name__)


def collect_garbage_calmly() -> None:
    gc.freeze()  # What is loaded by now stays for good.
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, _NEVER)
    threading.Thread(target=_collect_forever, name="garbage", daemon=True).start()


def collect_if_grown(blocks: int) -> int:
    """Gives the blocks of memory to compare with next time."""
    held = sys.getallocatedblocks()
    if held <= blocks * GROWTH:
        return min(blocks, held)
    started = time.monotonic()
    gc.collect()
    if (seconds := time.monotonic() - started) > WORTH_LOGGING_SECONDS:
        logger.warning("Collecting garbage held up requests for %.1f s", seconds)
    return sys.getallocatedblocks()


def _collect_forever() -> None:
    blocks = sys.getallocatedblocks()
    while True:
        for _ in range(WEIGH_EVERY):
            time.sleep(YOUNG_EVERY)
            gc.collect(1)
        blocks = collect_if_grown(blocks)
