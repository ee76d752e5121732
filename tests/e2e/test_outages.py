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
READINESS = {"a held row": 200, "no connections": 503, "a full disk": 503}
# /readyz learns of a fault from the first request that fails. Players think for a second, and poll for one.
ANSWERS_TO_NOTICE = 5


@pytest.fixture(scope="module")
def running(serve):
    return serve(SHOT_SECONDS=SHOT_SECONDS)


@pytest.mark.parametrize("fault", FAULTS)
def test_nobody_who_keeps_trying_is_timed_out_and_readiness_tells_the_truth(running, fault):
    timeouts, abandoned, readiness = outages.play_through(*running, FAULTS[fault](*running), SHOT_SECONDS + 3)
    assert (timeouts, abandoned) == (0, "timeout")
    statuses = [status for status, _ in readiness]
    noticed = statuses.index(READINESS[fault])
    assert noticed <= ANSWERS_TO_NOTICE
    assert statuses == [200] * noticed + [READINESS[fault]] * (len(statuses) - noticed)
