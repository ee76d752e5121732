import zlib
from datetime import UTC
from unittest.mock import Mock

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import AccountEvent
from core.shapes import stamp
from games.models import Event, Game, PackedLog
from games.play import packing
from tests.support import tasks
from tests.support.fleets import OCCUPIED
from tests.support.players import PASSWORD, firing, ok, sink_all, timeless
from tests.support.races import at_once
from tests.support.ranked import rated_win


def ended_games(ada, bob, count):
    games = [firing(ada, bob) for _ in range(count)]
    for game in games:
        ok(ada.act(game, "leave"))
    return games


def packed():
    return set(PackedLog.objects.values_list("game", flat=True))


def test_every_reader_gets_the_same_bytes_and_a_live_game_is_left_alone(api, ada, bob):
    sink_all(game := firing(ada, bob), ada, bob)
    rated, live = rated_win(ada, bob), firing(ada, bob)
    paths = [f"/games/{each}/{part}" for each in (game, rated, live) for part in ("events", "shots")]
    paths += [f"/games/{game}/events?after={after}" for after in (1, 7, api.look(game)["last_event"])]
    paths += [f"/games/{game}/record", f"/games/{rated}/record", "/players/ada/records"]

    def replies():
        repeat = ada.fire(game, next(iter(OCCUPIED["classic"])), 1)
        return [ok(repeat, 200)["shot"], *(timeless(api.http.get(f"/api/v1{path}")) for path in paths)]

    before = replies()
    tasks.pack_logs()
    assert (packed(), set(Event.objects.values_list("game", flat=True))) == ({game, rated}, {live})
    assert replies() == before


def test_a_name_is_not_packed_so_it_goes_with_its_account(api, ada, bob):
    [game] = ended_games(ada, bob, 1)
    tasks.pack_logs()
    ok(bob.delete("/me", {"password": PASSWORD}))
    assert [event["player"]["username"] for event in api.events(game)[:2]] == ["ada", None]


def test_the_newest_are_packed_first_and_a_pass_that_stops_loses_nothing(api, ada, bob, monkeypatch):
    games = ended_games(ada, bob, 5)
    before = [api.events(game) for game in games]
    monkeypatch.setattr(packing, "BATCH", 2)
    monkeypatch.setattr(packing, "SECONDS_A_PASS", 600)
    calls = iter([packing.pack] * 3 + [Mock(side_effect=RuntimeError)])
    with monkeypatch.context() as patch:
        patch.setattr(packing, "pack", lambda events: next(calls)(events))
        with pytest.raises(RuntimeError):
            tasks.pack_logs()
    assert (packed(), [api.events(game) for game in games]) == (set(games[3:]), before)
    at_once(tasks.pack_logs, tasks.pack_logs)
    assert (packed(), [api.events(game) for game in games]) == (set(games), before)


def test_a_log_from_a_later_version_is_refused_by_name():
    with pytest.raises(ValueError, match="needs a newer Sea Battle"):
        packing.unpack(zlib.compress(b'{"version": 99, "events": []}'))


FIELDS = st.sampled_from(["at", "deadline", "number", "shot", "reason"])
VALUES = st.recursive(
    st.sampled_from([None, True, False, 1.5, "", "2026-01-01T00:00:00Z", 'é"\\'])
    | st.integers(-(2**40), 2**40)
    | st.datetimes(timezones=st.just(UTC)).map(stamp),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.dictionaries(FIELDS, VALUES), max_size=6))
def test_any_events_come_back_as_the_same_bytes(events):
    assert orjson.dumps(packing.unpack(packing.pack(events))) == orjson.dumps(events)


def test_all_that_a_rated_game_leaves_is_compressed(ada, bob):
    rated_win(ada, bob)
    assert list(Game.objects.get().state) == ["compressed"]
    assert not AccountEvent.objects.filter(packed=None).exists()
    assert [event["type"] for event in ada.news()] == ["game_started", "game_ended", "rating_changed"]
