"""With the real `serve`: a player who keeps trying is never timed out, and one who stays away is."""

import pytest

from tests.support import outages

pytestmark = pytest.mark.xdist_group("outages")

SHOT_SECONDS = 6
FAULTS = {
    "a held row": outages.held_row,
    "no connections": lambda service, api: outages.no_connections(service.database_url),
    "a full disk": lambda service, api: outages.failing_writes(service.database_url),
}
# What /readyz must say at some time, and what it may. The connections that moves use may be among those left.
READINESS = {
    "a held row": ({200}, {200}),
    "no connections": (set(), {200, 503}),
    "a full disk": ({503}, {200, 503}),
}


@pytest.fixture(scope="module")
def running(serve):
    return serve(SHOT_SECONDS=SHOT_SECONDS)


@pytest.mark.parametrize("fault", FAULTS)
def test_nobody_who_keeps_trying_is_timed_out_and_readiness_tells_the_truth(running, fault):
    timeouts, abandoned, readiness = outages.play_through(*running, FAULTS[fault](*running), SHOT_SECONDS + 3)
    assert (timeouts, abandoned) == (0, "timeout")
    statuses = {status for status, _ in readiness}
    required, allowed = READINESS[fault]
    assert required <= statuses <= allowed
