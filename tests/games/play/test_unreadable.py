"""A game whose stored state cannot be read costs that game alone."""

import pytest

from games.models import Game
from games.records import queries as records
from tests.support.players import PASSWORD, firing, ok

DAMAGE = [{"state": {"version": 999}}, {"state": "nonsense"}, {"setup": {}}]


@pytest.fixture
def api(web):
    return web.api


@pytest.mark.parametrize("damage", DAMAGE, ids=str)
def test_lists_and_exports_leave_it_out_and_log_it(ada, bob, caplog, monkeypatch, damage):
    oldest, broken, newest = games = [firing(ada, bob) for _ in range(3)]
    for game in games:
        ok(ada.act(game, "leave"))
    Game.objects.filter(id=broken).update(**damage)
    for path in ("/games", "/me/games", "/players/bob/games"):
        assert [game["id"] for game in ok(ada.get(path))["results"]] == [newest, oldest]
    assert broken in caplog.text
    monkeypatch.setattr(records, "BATCH", 1)
    assert len(ada.get("/players/ada/records").text.splitlines()) == 2


def test_its_player_can_still_delete_their_account(ada, bob):
    sound, broken = firing(ada, bob), firing(ada, bob)
    later = firing(ada, bob)
    Game.objects.filter(id=broken).update(state={})
    ok(ada.delete("/me", {"password": PASSWORD}), 204)
    assert [bob.look(game)["result"]["reason"] for game in (sound, later)] == ["left", "left"]


def test_a_damaged_time_does_not_fail_a_list_that_is_filtered_by_it(ada):
    sound, broken = (ada.create(options={"timer": "off"}) for _ in range(2))
    Game.objects.filter(id=broken).update(state={"closes_at": "soon"})
    assert [game["id"] for game in ok(ada.get("/games", abandoned="false"))["results"]] == [sound]
