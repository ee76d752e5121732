"""Real workers and short timers. The database is watched directly, so that no request prompts anything."""

import psycopg
import pytest

from tests.support.players import ok, placing
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("timers")


@pytest.fixture(scope="module")
def running(serve):
    return serve(PLACE_SECONDS=3, SHOT_SECONDS=0.5)


def ending(service, game):
    with psycopg.connect(service.database_url, autocommit=True) as database:
        query = "SELECT ended_at FROM games_game WHERE id = %s"
        eventually(lambda: database.execute(query, [game]).fetchone()[0], "the game to end")


def story(events):
    return [(e["type"], e.get("shot", e).get("seat"), e.get("shot", e).get("automatic")) for e in events]


def test_an_idle_placer_gets_a_random_layout_and_forfeits_at_the_next_time_out(running):
    service, api = running
    host = api.guest()
    created = ok(host.post("/games", {"options": {"first_shot": "host"}}))
    ending(service, created["id"])
    assert story(api.events(created["id"], after=4)) == [
        ("timed_out", 0, None),
        ("player_ready", 0, True),
        ("firing_started", None, None),
        ("timed_out", 0, None),
        ("game_ended", None, None),
    ]
    ended = api.look(created["id"])
    assert (ended["result"]["winner"], ended["result"]["reason"]) == (1, "timeout")
    assert ended["players"][0]["fleet"] != created["players"][0]["fleet"]


def test_an_idle_shooter_has_one_shot_taken_for_them_and_then_forfeits(running):
    service, api = running
    host, guest = api.guest(), api.guest()
    game = placing(host, guest, timer="relaxed")
    for player in (host, guest):
        ok(player.act(game, "ready"))
    ending(service, game)
    events = api.events(game, after=5)
    assert story(events[1:]) == [
        ("timed_out", 0, None),
        ("shot_fired", 0, True),
        ("timed_out", 1, None),
        ("shot_fired", 1, True),
        ("timed_out", 0, None),
        ("game_ended", None, None),
    ]
    assert (events[-1]["result"]["winner"], events[-1]["result"]["reason"]) == (1, "timeout")
    for timer, expiry in zip(events[0:6:2], events[1:7:2], strict=True):
        assert expiry["at"] >= timer["deadline"]
