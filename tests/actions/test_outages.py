from datetime import timedelta

from django.utils import timezone

from games import tasks
from games.actions import clock, heartbeat
from games.models import Heartbeat
from tests.support.clock import let_pass
from tests.support.players import firing, ok
from tests.support.races import at_once


def last_beat(seconds_ago):
    let_pass(timezone.now() - timedelta(seconds=seconds_ago))


def later_types(player, game):
    return [event["type"] for event in player.events(game, after=6)]


def test_a_deadline_expires_only_once_the_heartbeat_has_passed_it(ada, bob, settings):
    settings.SHOT_SECONDS = 0.001
    game = firing(ada, bob)
    last_beat(4)
    tasks.sweep()
    assert later_types(ada, game) == []
    last_beat(1)
    heartbeat.beat()
    tasks.sweep()
    assert later_types(ada, game) == ["timed_out", "shot_fired"]


def test_after_an_outage_every_timed_game_is_extended_once(ada, bob, settings):
    timed, untimed, waiting = (
        firing(ada, bob),
        ada.create(options={"timer": "off"}),
        ada.create(opponent="player"),
    )
    before = {game: ada.look(game) for game in (timed, untimed, waiting)}
    last_beat(6)
    heartbeat.beat()
    later = firing(ada, bob)
    at_once(tasks.sweep, tasks.sweep)
    heartbeat.beat()
    tasks.sweep()

    [extended] = ada.events(timed, after=6)
    assert (extended["type"], extended["reason"], extended["away_until"]) == (
        "deadline_extended",
        "outage",
        [None] * 2,
    )
    assert ada.look(timed)["deadline"] == extended["deadline"] > before[timed]["deadline"]
    assert all(ada.look(game)["last_event"] == before[game]["last_event"] for game in (untimed, waiting))
    assert later_types(ada, later) == []


def test_a_game_that_the_first_pass_missed_is_still_extended_before_it_expires(
    ada, bob, settings, monkeypatch
):
    settings.SHOT_SECONDS = 0.001
    game = firing(ada, bob)
    last_beat(6)
    heartbeat.beat()
    monkeypatch.setattr(clock, "_forgive_all", lambda _: None)
    tasks.sweep()
    assert later_types(ada, game) == ["deadline_extended"]


def test_readiness_reports_the_sweep(api):
    assert ok(api.http.get("/readyz")) == {"postgres": True, "redis": True, "sweep": False}
    tasks.sweep()
    assert ok(api.http.get("/readyz"))["sweep"]
    Heartbeat.objects.update(swept_at=timezone.now() - timedelta(seconds=6))
    assert not ok(api.http.get("/readyz"))["sweep"]
