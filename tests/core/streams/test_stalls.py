"""Every wait has a bound, and time that the service cost a player is given back to them alone."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from accounts.authentication import identify
from config.postgres import base
from core.api.callers import Bearer
from core.drafts import require_a_thread
from core.rate_limits import LIMITS
from core.scheduling import heartbeat as stalls
from core.scheduling import lanes
from core.scheduling.bridge import Bridge
from games.models import Event, Heartbeat, Stall
from games.play import actions as play
from games.play import heartbeat, store
from games.play.loading import lock
from tests.support import tasks
from tests.support.outages import failing_writes
from tests.support.players import Player, firing, ok, problem
from tests.support.races import holding
from tests.support.service import eventually
from tests.support.streams import stream
from tests.support.web import WebThread

HOLD_ROW = "SELECT FROM games_game WHERE id = %s FOR UPDATE"


def sweep_up_to_now():
    now = timezone.now()
    eventually(Heartbeat.objects.filter(beat_at__gt=now).exists, "a beat")
    tasks.sweep()


def later_types(api, game):
    return [event["type"] for event in api.events(game, after=6)]


def test_a_player_kept_out_by_a_held_row_gets_the_time_back_and_is_then_timed_as_usual(
    api, ada, bob, settings, monkeypatch
):
    settings.SHOT_SECONDS = 1.5
    game = firing(ada, bob)
    with holding(HOLD_ROW, game):
        refused = ada.fire(game, "A1")
        assert (problem(refused), refused.headers["Retry-After"]) == ((503, "unavailable"), "1")
        ok(api.http.get("/readyz"))
        sweep_up_to_now()
    sweep_up_to_now()
    [extended] = api.events(game, after=6)
    assert (extended["type"], extended["reason"]) == ("deadline_extended", "outage")
    assert datetime.fromisoformat(extended["deadline"]) - datetime.fromisoformat(extended["at"]) == timedelta(
        seconds=1.5
    )
    eventually(lambda: tasks.sweep() or "timed_out" in later_types(api, game), "the time-out")
    assert not Stall.objects.exists()


def test_a_refusal_of_the_opponents_or_a_strangers_wins_the_player_no_time(api, ada, bob, eve, settings):
    settings.SHOT_SECONDS = 1.5
    game = firing(ada, bob)
    with holding(HOLD_ROW, game):
        assert problem(bob.act(game, "leave")) == (503, "unavailable")
        assert problem(eve.fire(game, "A1")) == (403, "not_a_player")
    sweep_up_to_now()
    assert later_types(api, game) == ["timed_out", "shot_fired"]


def test_a_player_wins_no_time_by_refusals_of_their_own(web, api, ada, bob, settings, monkeypatch):
    settings.SHOT_SECONDS = 1
    game, call = firing(ada, bob), Bridge._call
    monkeypatch.setattr(
        Bridge, "_call", lambda *given: require_a_thread() or time.sleep(0.05) or call(*given)
    )
    monkeypatch.setattr(lanes, "MOST", 30)
    monkeypatch.setattr(stalls, "STALLED_AFTER", 1.2)  # Less than the last of them waits for its turn.
    with ThreadPoolExecutor(40) as threads:
        statuses = set(threads.map(lambda _: ada.fire(game, "Z9").status_code, range(40)))
    assert statuses == {422, 503}
    sweep_up_to_now()
    assert later_types(api, game) == ["timed_out", "shot_fired"]


def test_a_read_that_is_kept_waiting_for_the_service_is_reported_before_it_ends(ada, bob):
    game = firing(ada, bob)
    with ThreadPoolExecutor() as threads, pytest.MonkeyPatch.context() as patch:
        call, reported = Bridge._call, Stall.objects.filter(game=game, account=ada.account["id"]).exists
        patch.setattr(
            Bridge, "_call", lambda *arguments: eventually(reported, "the stall") and call(*arguments)
        )
        assert threads.submit(ada.look, game).result()["you"] == 0


@pytest.mark.parametrize("token", ["known", "new"])
def test_a_move_that_queues_behind_one_that_the_service_stalls_is_stalled_too(
    web, ada, bob, monkeypatch, token
):
    stuck, behind, save = firing(ada, bob), firing(ada, bob), store._save
    ada = ada.with_token() if token == "new" else ada
    reported = Stall.objects.filter(game=behind).exists
    monkeypatch.setattr(store, "_save", lambda *arguments: eventually(reported, "it", 8) and save(*arguments))
    with ThreadPoolExecutor() as threads:
        first = threads.submit(ada.fire, stuck, "A1")
        eventually(lambda: web.router._bridge.lanes.moves.callers.lengths, "the first to arrive")
        ok(ada.fire(behind, "A1"), 201)
        ok(first.result(), 201)


def test_the_heartbeat_does_not_pass_a_move_that_may_yet_turn_out_to_be_stalled(api, ada, bob, monkeypatch):
    monkeypatch.setattr(stalls, "STALLED_AFTER", 3600)
    game, save, seen = firing(ada, bob), store._save, []

    def slowly(*arguments):
        began = timezone.now()
        time.sleep(4 * stalls.BEAT_EVERY)
        seen.append(Heartbeat.objects.get().beat_at - began)
        return save(*arguments)

    monkeypatch.setattr(store, "_save", slowly)
    ok(ada.fire(game, "A1"), 201)
    assert seen[0] < timedelta(seconds=stalls.BEAT_EVERY)


def test_a_process_that_alone_has_lost_postgres_tells_the_others_whom_it_refused(web, ada, bob, monkeypatch):
    game = firing(ada, bob)
    with WebThread() as cut_off:
        failing = cut_off.router._backend._replace(beat=Mock(side_effect=OperationalError))
        monkeypatch.setattr(cut_off.router._heartbeat, "_backend", failing)
        eventually(lambda: cut_off.router._heartbeat.postgres_down, "it to notice")
        assert problem(Player(cut_off.api.http, ada.token).fire(game, "A1")) == (503, "unavailable")
        eventually(
            Stall.objects.filter(game=game, account=ada.account["id"]).exists, "the other to store it", 10
        )


def test_a_failure_of_postgres_never_turns_into_a_429(api, ada, monkeypatch):
    monkeypatch.setitem(LIMITS, "anonymous_requests", LIMITS["anonymous_requests"]._replace(most=1))
    monkeypatch.setattr("accounts.authentication.identify", Mock(side_effect=OperationalError))
    assert [ada.get("/me").status_code for _ in range(3)] == [503] * 3


def test_an_away_player_who_cannot_get_back_in_is_not_forfeited(web, api, ada, bob, settings):
    settings.AWAY_SECONDS = 1.5
    game = firing(ada, bob)
    with stream(bob, f"/games/{game}/events"):
        web.until_listeners(1)
    web.until_listeners(0)
    with holding(HOLD_ROW, game):
        assert problem(bob.get(f"/games/{game}")) == (503, "unavailable")
    sweep_up_to_now()
    assert later_types(api, game) == ["player_away", "deadline_extended"]


def test_held_rows_are_waited_for_only_once_so_they_cannot_take_every_thread(ada, bob, caplog):
    game = firing(ada, bob)
    with holding(HOLD_ROW, game):
        problem(ada.fire(game, "A1"))
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(base.TIMEOUTS, "lock_timeout", 0)
            connection.close()
            with pytest.raises(OperationalError, match="lock timeout"):
                play.leave(game, Bearer(identify(ada.token)))
        connection.close()
    ok(ada.fire(game, "A1"), 201)


def test_while_writes_fail_the_service_is_not_ready_and_the_heartbeat_stops(api, ada, bob, monkeypatch):
    monkeypatch.setattr(stalls, "FAILING_FOR", 3600)
    game = firing(ada, bob)
    with failing_writes():
        assert problem(ada.fire(game, "A1")) == (503, "unavailable")
    assert api.http.get("/readyz").status_code == 503
    # By then any beat that was under way at the failure has ended.
    eventually(Stall.objects.exists, "the next beat")
    failed_at = timezone.now()
    ada.look(game)
    time.sleep(3 * stalls.BEAT_EVERY)
    assert Heartbeat.objects.get().beat_at < failed_at
    monkeypatch.setattr(stalls, "FAILING_FOR", 0)
    ok(api.http.get("/readyz"))
    eventually(Heartbeat.objects.filter(beat_at__gt=failed_at).exists, "the heartbeat to go on")


def test_it_stays_unready_while_writes_fail_though_nobody_tries_again(api, ada, bob, monkeypatch):
    monkeypatch.setattr(stalls, "FAILING_FOR", 0)
    game = firing(ada, bob)
    with failing_writes():
        assert problem(ada.fire(game, "A1")) == (503, "unavailable")
        assert [api.http.get("/readyz").status_code for _ in range(3)] == [503] * 3
    ok(api.http.get("/readyz"))
    assert not Event.objects.exclude(game=game).exists()


def test_it_is_unready_while_reads_find_no_connection_though_the_heartbeat_keeps_its_own(api):
    ok(api.http.get("/readyz"))
    name = connection.settings_dict["NAME"]
    with connection._nodb_cursor() as elsewhere:
        elsewhere.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        try:
            assert problem(api.get("/games")) == (503, "unavailable")
            assert [api.http.get("/readyz").status_code for _ in range(3)] == [503] * 3
        finally:
            elsewhere.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    eventually(lambda: api.http.get("/readyz").is_success, "readiness", 5)


def test_even_a_quick_restart_costs_nobody_a_time_out(web, ada, bob, settings):
    settings.SHOT_SECONDS = 1
    game = firing(ada, bob)
    web.stop()
    time.sleep(1.1)
    with WebThread() as restarted:
        tasks.sweep()
        assert later_types(restarted.api, game) == ["deadline_extended"]


def test_a_beat_that_waited_vouches_only_for_the_time_before_it_did(database):
    before = timezone.now()
    heartbeat.beat(time.monotonic() - 60)
    assert Heartbeat.objects.get().beat_at < before - timedelta(seconds=30)


@pytest.fixture
def reconnected(database, monkeypatch):
    connection.close()
    yield
    monkeypatch.undo()  # Or the next connection, which later tests share, would get the changed bounds.
    connection.close()


@pytest.mark.parametrize(
    ("bound", "error"), [("statement_timeout", "statement timeout"), ("READ_SECONDS", "no answer")]
)
def test_a_statement_that_takes_too_long_fails_and_the_next_one_works(reconnected, monkeypatch, bound, error):
    if bound in base.TIMEOUTS:
        monkeypatch.setitem(base.TIMEOUTS, bound, 500)
    else:
        monkeypatch.setattr(base, bound, 0.5)
    with pytest.raises(OperationalError, match=error), connection.cursor() as cursor:
        cursor.execute("SELECT pg_sleep(3)")
    connection.close_if_unusable_or_obsolete()
    assert not Stall.objects.exists()


def test_a_process_that_freezes_in_a_transaction_loses_its_locks(ada, bob, reconnected, monkeypatch):
    game = firing(ada, bob)
    monkeypatch.setitem(base.TIMEOUTS, "idle_in_transaction_session_timeout", 200)
    with pytest.raises(Exception, match="idle-in-transaction|closed the connection"), transaction.atomic():  # noqa: PT012, RUF043
        lock(game)
        ok(ada.fire(game, "A1"), 201)
        lock(game)
