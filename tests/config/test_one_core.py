import os
import sys

import psutil
import pytest

from config.one_core import better_core
from tests.support.service import eventually


@pytest.mark.parametrize(
    ("busy", "ours", "chosen"),
    [
        pytest.param({0: 95, 1: 0}, 90, 0, id="it has the core to itself"),
        pytest.param({0: 100, 1: 40, 2: 5}, 50, 2, id="it shares it, and another is free"),
        pytest.param({0: 100, 1: 55}, 50, 1, id="what is on the other core can make way"),
        pytest.param({0: 90, 1: 65}, 60, 0, id="another web process has the other core"),
        pytest.param({0: 100}, 10, 0, id="there is no other"),
    ],
)
def test_a_process_moves_only_from_a_crowded_core_to_one_with_room(busy, ours, chosen):
    assert better_core(0, busy, ours) == chosen


@pytest.mark.xdist_group("shared_serve")
@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_web_process_keeps_to_one_core_but_for_passwords(shared_serve):
    service, api = shared_serve
    api.account().create()
    web, allowed = psutil.Process(service.pid("web")), os.sched_getaffinity(0)

    def settled():
        cores = [os.sched_getaffinity(thread.id) for thread in web.threads()]
        # The two that roam hash passwords and choose the core.
        tied = [each for each in cores if each != allowed]
        return len(tied) == len(cores) - 2 and len(set().union(*tied)) == 1

    eventually(settled, "all other threads to be on one core")
