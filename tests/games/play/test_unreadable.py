"""A game whose stored state cannot be read costs that game alone."""

import pytest

from games.models import Game, Seat
from games.records import queries as records
from tests.games.staff.staff import GAMES, Staff, audit, page_of, text_of
from tests.support import tasks
from tests.support.players import PASSWORD, firing, ok, problem
from tests.support.ranked import ranked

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


@pytest.mark.parametrize("damage", DAMAGE, ids=str)
def test_its_routes_say_so_and_its_players_can_queue_again(ada, bob, damage):
    broken = ranked(ada, bob)
    Game.objects.filter(id=broken).update(**damage)
    parts = [ada.get(f"/games/{broken}{part}") for part in ("", "/events", "/shots", "/record", "/analysis")]
    for reply in (*parts, ada.fire(broken, "A1"), ada.act(broken, "leave")):
        assert (problem(reply), "damaged" in reply.json()["detail"]) == ((404, "not_found"), True)
    assert ok(ada.get("/queue"))["status"] == "idle"
    assert ranked(ada, bob) != broken


def test_a_private_one_is_not_admitted_to_exist(ada, eve):
    broken = ada.create(visibility="private")
    Game.objects.filter(id=broken).update(state={})
    assert eve.get(f"/games/{broken}").json() == eve.get(f"/games/{'x' * 12}").json()


@pytest.mark.parametrize("damage", DAMAGE, ids=str)
def test_staff_are_shown_it_and_abort_it(api, ada, bob, damage):
    mod, broken = Staff(api.account("mod"), "Moderator"), ranked(ada, bob)
    sound = Game.objects.values("setup", "state").get()
    Game.objects.filter(id=broken).update(**damage)
    ada.get(f"/games/{broken}")
    assert (
        f'<a href="{page_of(broken)}">'
        in mod.page("/admin/").partition('id="unreadable"')[2].split("</p>")[0]
    )
    assert mod.do("award", broken, winner=0).status_code == 403
    assert Staff(bob, "Moderator").do("abort", broken).status_code == 403

    assert "No winner (staff)" in text_of(mod.did("abort", broken))
    assert (audit(), Seat.objects.filter(live=True).count()) == ([("mod", "abort", "A reason to abort")], 0)
    told = ok(ada.get("/me/events"))["events"][-1]
    assert (told["type"], told["game"], told["status"]) == ("game_ended", broken, "aborted")
    assert (mod.do("abort", broken).status_code, 'id="unreadable"' in mod.page("/admin/")) == (409, False)

    tasks.pack_logs()
    Game.objects.filter(id=broken).update(**sound)
    assert (ada.look(broken)["status"], api.events(broken)[-1]["type"]) == ("aborted", "game_ended")


def test_the_admins_list_has_a_game_against_the_computer_with_a_damaged_setup(api, ada):
    broken = ada.create()
    Game.objects.filter(id=broken).update(setup={})
    assert Staff(api.account("mod"), "Moderator").found(GAMES) == [broken]
