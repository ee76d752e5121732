"""Each fault, over HTTP and on the socket."""

import time
from datetime import datetime

import httpx
import pytest
from seabattle_client import verify_record

from tests.support.players import Player, errors, ok, problem
from tests.support.service import eventually
from tests.support.streams import stream
from tests.support.websocket import Socket

pytestmark = pytest.mark.xdist_group("sandbox")


@pytest.fixture
def staged(sandbox):
    return sandbox.stage("my_turn")


@pytest.fixture
def unchecked(sandbox, staged):
    """The builder, with replies that the schema would not pass."""
    with httpx.Client(base_url=sandbox.url, timeout=60) as http:
        yield Player(http, staged.me.token)


def shots(staged):
    return [event["shot"]["square"] for event in staged.rival.events(staged.id) if "shot" in event]


def test_a_lost_reply_is_a_stored_shot_and_a_closed_connection(sandbox, staged):
    staged.fault("lost_reply", times=2)
    staged.look()  # Only moves meet it.
    with pytest.raises(httpx.TransportError):
        staged.me.fire(staged.id, "A1", 1)
    assert shots(staged) == ["A1"]
    ok(staged.rival.fire(staged.id, "B1"), 201)  # Nor does another token.
    with Socket(sandbox.url, staged.me.token) as socket:
        socket.send(
            type="request", id=1, method="POST", path=f"/games/{staged.id}/shots", body={"square": "A2"}
        )
        assert (socket.last_words(), socket.kept) == ((None,), [])
    ok(staged.me.fire(staged.id, "A2", 3), 200)
    assert shots(staged) == ["A1", "B1", "A2"]


def test_refusals_do_nothing_and_come_in_the_order_asked_for(sandbox, staged):
    staged.fault("unavailable", times=2)
    pending = staged.fault("rate_limited", seconds=7)["pending"]
    assert pending == [{"fault": "unavailable", "times": 2}, {"fault": "rate_limited", "times": 1}]
    with Socket(sandbox.url, staged.me.token) as socket:
        refused = [player.fire(staged.id, "A1") for player in (staged.me, socket.player(), staged.me)]
    assert [(*problem(each), each.headers["Retry-After"]) for each in refused] == [
        (503, "unavailable", "1"),
        (503, "unavailable", "1"),
        (429, "rate_limited", "7"),
    ]
    assert shots(staged) == []
    ok(staged.me.fire(staged.id, "A1"), 201)


def test_a_fault_can_be_taken_back(staged):
    for fault in ("unavailable", "outage", "unknown_field"):
        staged.fault(fault, times=1000)
        assert staged.fault(fault, times=0)["pending"] == []
    ok(staged.me.fire(staged.id, "A1"), 201)


def test_a_slow_shot_is_stored_at_once_and_answered_late(staged):
    staged.fault("slow", seconds=0.5)
    ok(staged.me.fire(staged.id, "A1"), 201)
    request, _, reply = staged.traffic()
    assert (
        datetime.fromisoformat(reply["at"]) - datetime.fromisoformat(request["at"])
    ).total_seconds() >= 0.5


def test_cut_stream_drops_that_tokens_streams_and_sockets_and_no_others(sandbox, staged):
    path, after = f"/games/{staged.id}/events", staged.look()["last_event"]
    with (
        stream(staged.me, path, after=after, presence="false") as own,
        stream(staged.rival, path, after=after) as other,
        Socket(sandbox.url, staged.me.token) as socket,
    ):
        assert staged.fault("cut_stream")["listening"] == 2
        assert socket.last_words() == (None,)
        with pytest.raises(httpx.TransportError):
            next(own)
        ok(staged.me.fire(staged.id, "A1"), 201)
        assert next(other)["type"] == "shot_fired"
    assert staged.fault("cut_stream")["listening"] == 0


def test_an_outage_begins_as_a_shutdown_does_and_then_breaks_each_connection(sandbox, staged):
    with (
        stream(staged.me, f"/games/{staged.id}/events", after=6, presence="false") as events,
        Socket(sandbox.url, staged.me.token) as socket,
    ):
        staged.fault("outage", seconds=120)
        assert (list(events), socket.last_words()) == ([], (1012,))
    with pytest.raises(httpx.TransportError):
        staged.me.fire(staged.id, "A1")
    with Socket(sandbox.url, hello=False) as socket:
        socket.send(type="hello", token=staged.me.token)
        assert socket.last_words() == (None,)
    assert shots(staged) == []
    staged.fault("outage", seconds=0.1)
    time.sleep(0.1)
    ok(staged.me.fire(staged.id, "A1"), 201)


def test_an_unknown_event_has_its_place_in_the_log_and_the_record_still_verifies(staged, unchecked):
    staged.fault("unknown_event")
    ok(unchecked.fire(staged.id, "A1"), 201)
    ok(unchecked.act(staged.id, "leave"))
    log = unchecked.events(staged.id)
    assert [event["type"] for event in log[-3:]] == ["weather_changed", "shot_fired", "game_ended"]
    assert [event["id"] for event in log] == list(range(1, len(log) + 1))
    verify_record(ok(unchecked.get(f"/games/{staged.id}/record")))


def test_unknown_fields_are_in_that_tokens_replies_and_events(staged, unchecked):
    staged.fault("unknown_field")
    reply = ok(unchecked.fire(staged.id, "A1"), 201)
    assert all("added_later" in part for part in (reply, reply["shot"], reply["game"], reply["game"]["turn"]))
    ok(staged.rival.act(staged.id, "leave"))
    events = unchecked.get(f"/games/{staged.id}/events", {"Accept": "text/event-stream"}).text
    assert all("added_later" in line for line in events.splitlines() if line.startswith("data"))
    assert "added_later" not in staged.rival.look(staged.id)


def test_traffic_has_the_tokens_requests_events_and_faults_with_advice_on_each_refusal(sandbox, staged):
    with Socket(sandbox.url, staged.me.token) as socket:
        socket.follow(1, f"/games/{staged.id}/events", after=staged.rival.look(staged.id)["last_event"])
        ok(staged.me.fire(staged.id, "A1"), 201)
        socket.next(1)
        staged.fault("unavailable")
        for _ in "12":
            staged.me.fire(staged.id, "A2")
        entries = eventually(staged.traffic, "traffic")
    requests = [(e["path"].rpartition("/")[2], e["socket"], e["body"]) for e in entries if "path" in e]
    assert requests[:3] == [
        ("socket", True, None),
        ("events", True, None),
        ("shots", False, {"square": "A1", "number": None}),
    ]
    assert [entry["body"]["type"] for entry in entries if entry["kind"] == "event"] == ["shot_fired"]
    assert [entry["fault"] for entry in entries if entry["kind"] == "fault"] == ["unavailable"]
    last = entries[-1]
    assert (last["request"], last["problem"]["code"]) == (entries[-2]["number"], "not_your_turn")
    assert "`turn.seat`" in last["advice"]["text"]
    assert ok(staged.controls.get("/sandbox/traffic", after=last["number"]))["entries"] == []


def test_a_bad_fault_is_refused(sandbox, staged):
    assert problem(sandbox.controls.post("/sandbox/faults", {"fault": "slow"})) == (401, "not_authenticated")
    for asked, field in [
        ({"fault": "flood"}, "fault"),
        ({"times": -1}, "times"),
        ({"seconds": 1}, "seconds"),
    ]:
        assert (
            errors(staged.controls.post("/sandbox/faults", {"fault": "lost_reply", **asked}))[0][0] == field
        )
    ok(staged.me.fire(staged.id, "A1"), 201)
