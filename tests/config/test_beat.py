"""Workers sleep until there is work, and share it out when there is much."""

from collections import Counter
from datetime import timedelta
from threading import Barrier

from django.db import OperationalError
from django.utils import timezone

from config import beat
from config.celery import app
from core import redis_client
from core.background import SCHEDULE, SENDERS, Periodic, Queue, has_work
from games.matchmaking import actions as pairing
from games.models import Game, Heartbeat, Seat
from games.play import clock
from games.records.ended_seats import work_through
from games.tournaments import rounds
from tests.support import tasks
from tests.support.clock import let_pass
from tests.support.players import firing, ok
from tests.support.races import at_once
from tests.support.tournaments import Cup


def sent_in(seconds, timetable):
    sent = Counter()
    while timetable.next_look <= seconds:
        sent.update(timetable.due(timetable.next_look))
    return sent


def test_a_service_with_nothing_due_is_sent_each_task_only_once_a_minute(ada, bob):
    firing(ada, bob)
    Heartbeat.objects.update_or_create(defaults={"swept_at": timezone.now() + timedelta(hours=1)})
    assert set(sent_in(60, beat.Timetable(SCHEDULE)).values()) == {1}
    assert not any(each.when and has_work(each.when) for senders in SENDERS.values() for each in senders)


def test_a_task_with_work_is_sent_as_often_as_it_asks(ada, bob):
    firing(ada, bob)
    let_pass(timezone.now() + timedelta(hours=1))
    ok(ada.put("/queue", {}))
    assert sent_in(10, beat.Timetable(SCHEDULE)) == {"games.sweep": 40, "games.pair": 20}


def test_a_beat_that_has_lost_postgres_sends_everything_and_seldom_waits_for_it(monkeypatch):
    looks = []

    def fail(when):
        looks.append(when)
        raise OperationalError

    monkeypatch.setattr(beat, "has_work", fail)
    timetable = beat.Timetable({"task": Periodic(1, Queue.CLOCK, list)})
    assert (sent_in(20, timetable), len(looks)) == ({"task": 20}, 2)


def test_a_round_with_work_left_is_sent_on_but_never_piles_up(ada, monkeypatch):
    monkeypatch.setattr(rounds, "SECONDS_A_PASS", 0)
    Cup(ada)
    for _ in range(3):
        app.tasks["games.advance_tournaments"].apply()
    assert redis_client.client().llen("clock") == 1


def meeting(monkeypatch, module, name):
    """Notes the first argument of each call, which waits until two workers are in it at once."""
    calls, both, real = [], Barrier(2), getattr(module, name)

    def meet(first, *others):
        calls.append(first)
        both.wait(20)
        return real(first, *others)

    monkeypatch.setattr(module, name, meet)
    return calls


def test_two_sweeps_take_different_games(api, monkeypatch):
    games = [firing(api.guest(), api.guest()) for _ in range(4)]
    Game.objects.update(due_at=timezone.now())
    let_pass(timezone.now())
    visited = meeting(monkeypatch, clock, "_visit")
    at_once(tasks.sweep, tasks.sweep)
    assert sorted(visited) == sorted(games)


def test_two_passes_start_different_pairs(api, monkeypatch):
    monkeypatch.setattr(pairing, "BATCH", 1)
    monkeypatch.setattr(pairing, "SECONDS_A_PASS", 600)
    for _ in range(8):
        ok(api.account().put("/queue", {}))
    batches = meeting(monkeypatch, pairing, "start_matches")
    at_once(tasks.pair, tasks.pair)
    assert len(batches) == Game.objects.count() == 4


def test_a_pass_leaves_a_tournament_that_another_has_visited_meanwhile(api, monkeypatch):
    monkeypatch.setattr(rounds, "SECONDS_A_PASS", 600)
    cups, visits, real = {Cup(api.account()).id for _ in range(3)}, [], rounds.advance

    def advance(tournament_id):
        visits.append(tournament_id)
        went_on = real(tournament_id)
        if len(visits) == 1:
            rounds.advance_all()  # The other worker's.
        return went_on

    monkeypatch.setattr(rounds, "advance", advance)
    rounds.advance_all()
    assert sorted(visits) == sorted(cups)


def test_two_workers_measure_different_seats(ada, bob, monkeypatch):
    monkeypatch.setattr("games.records.ended_seats.SECONDS_A_ROUND", 600)
    games, measured, both = [firing(ada, bob) for _ in range(2)], [], Barrier(2)

    def measure(game_id, account_id):
        measured.append(game_id)
        both.wait(20)
        Seat.objects.filter(game=game_id, account=account_id).update(measure=[])

    at_once(*[lambda: work_through(Seat.objects.filter(measure=None).order_by("created_at"), measure)] * 2)
    assert sorted(measured) == sorted(games * 2)
