import gc
import sys
import weakref

from config.garbage import collect_if_grown


class Cycle:
    def __init__(self):
        self.itself = self


def test_old_garbage_is_left_until_the_process_has_grown():
    cycle = Cycle()
    gc.collect(1)
    seen, blocks = weakref.ref(cycle), sys.getallocatedblocks()
    gc.disable()
    try:
        del cycle
        collect_if_grown(blocks)
        assert seen()
        collect_if_grown(blocks // 2)
        assert not seen()
    finally:
        gc.enable()
