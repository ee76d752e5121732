import os
import signal

import pytest
from standardwebhooks import Webhook

from tests.support.players import ok
from tests.support.receiver import HANG, Receiver
from tests.support.service import eventually


@pytest.mark.xdist_group("shared_serve")
def test_every_event_arrives_through_failures_a_hang_and_a_killed_worker(shared_serve):
    service, api = shared_serve
    owner, rival = api.account(), api.account()

    def two_events():
        ok(owner.act(rival.create(invite=owner.username), "decline"))

    with Receiver(500) as receiver:
        hook = ok(owner.post("/webhooks", {"url": receiver.url}), 201)
        two_events()
        eventually(lambda: len(receiver.calls) >= 2, "the first calls")
        receiver.answer = HANG
        two_events()
        eventually(lambda: receiver.calls[-1].answer == HANG, "a call that hangs")
        os.kill(service.pid("analysis"), signal.SIGKILL)
        two_events()
        receiver.answer = 204
        eventually(lambda: len({event["id"] for event in receiver.taken()}) == 6, "every event", 120)
    arrived = {
        call.event["id"]: Webhook(hook["secret"]).verify(call.body, call.headers) for call in receiver.calls
    }
    assert [arrived[number] for number in sorted(arrived)] == owner.news()
    ok(owner.delete(f"/webhooks/{hook['id']}"))
