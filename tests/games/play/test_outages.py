from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from core.sql import database_time
from games.models import Game, Heartbeat
from games.play import clock, heartbeat
from tests.support import tasks
from tests.support.clock import let_pass, sweep_after
from tests.support.players import firing, ok
from tests.support.races import at_once, holding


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
    monkeypatch.setattr(clock, "_compensate_all", lambda _: True)
    tasks.sweep()
    assert later_types(ada, game) == ["deadline_extended"]


def test_readiness_reports_the_sweep(api):
    assert ok(api.http.get("/readyz")) == {"postgres": True, "redis": True, "sweep": False}
    heartbeat.beat()
    tasks.sweep()
    assert ok(api.http.get("/readyz"))["sweep"]
    Heartbeat.objects.update(swept_at=timezone.now() - timedelta(seconds=6))
    assert not ok(api.http.get("/readyz"))["sweep"]


def test_after_an_outage_games_are_extended_in_slices_and_none_expires_meanwhile(
    ada, bob, settings, monkeypatch
):
    settings.SHOT_SECONDS = 0.001
    games = [firing(ada, bob) for _ in range(5)]
    last_beat(6)
    heartbeat.beat()
    monkeypatch.setattr(clock, "BATCH", 2)
    monkeypatch.setattr(clock, "SLICE_SECONDS", 60)
    for extended in (2, 4, 5):
        tasks.sweep()
        told = [kind for game in games for kind in later_types(ada, game)]
        assert told == ["deadline_extended"] * extended
        assert ok(ada.http.get("/readyz"))["sweep"]


def test_a_held_row_keeps_no_other_game_from_being_extended_or_timed_out(ada, bob, eve):
    held, free = firing(ada, bob), firing(ada, bob)
    last_beat(6)
    heartbeat.beat()
    with holding("SELECT FROM games_game WHERE id = %s FOR UPDATE", held):
        sweep_after(31)
        assert later_types(ada, free) == ["deadline_extended", "timed_out", "shot_fired"]
    sweep_after(0)
    assert later_types(ada, held) == []


def test_a_held_account_puts_off_its_own_game_alone(ada, bob, eve, caplog):
    held, free = ada.create(opponent="player"), firing(bob, eve)
    Game.objects.filter(id=held).update(due_at=database_time())
    with holding("SELECT FROM accounts_account WHERE id = %s FOR UPDATE", ada.account["id"]):
        sweep_after(3600)
    assert (later_types(bob, free), held in caplog.text) == (["timed_out", "shot_fired"], True)
    sweep_after(3600)
    assert ada.look(held)["result"]["reason"] == "expired"


def test_a_beat_fails_while_a_table_that_moves_need_is_locked(database):
    for table in ("games_game", "games_event", "accounts_token"):
        with holding(f"LOCK TABLE {table}"), pytest.raises(OperationalError, match="lock timeout"):
            heartbeat.beat()
