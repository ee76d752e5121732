from tests.games.staff.staff import deeds, page_of, text_of
from tests.support.clock import sweep_after
from tests.support.players import firing, ok, problem
from tests.support.tournaments import Cup


def test_a_paused_game_stands_still_on_the_front_page_until_it_is_resumed(mod, script, ada, bob):
    game = firing(ada, bob)
    mod.did("pause", game, note="<b>A moment</b>,\n please")
    assert bob.look(game)["pause"]["note"] == "<b>A moment</b>, please"
    assert problem(ada.fire(game, "A1")) == (409, "paused")
    sweep_after(100_000)
    assert ada.events(game)[-1]["type"] == "paused"
    assert "<b>A moment</b>, please" in text_of(mod.page("/admin/"), "paused")
    assert [each["id"] for each in ok(script.get("/games", status="paused"))["results"]] == [game]
    assert mod.do("pause", game).status_code == 409

    mod.did("resume", game)
    ok(ada.fire(game, "A1"))
    assert 'id="paused"' not in mod.page("/admin/")
    assert problem(script.do(f"/games/{game}/resume")) == (409, "wrong_phase")
    assert deeds() == ["pause", "resume"]


def test_a_paused_game_can_be_judged(mod, script, ada, bob):
    game = firing(ada, bob)
    ok(script.do(f"/games/{game}/pause"))
    assert problem(script.do(f"/games/{game}/extend", seconds=5)) == (409, "wrong_phase")
    shown = ok(script.do(f"/games/{game}/award", winner=1))["game"]
    assert (shown["paused"], shown["result"]["winner"]) == (False, 1)
    assert "/resume/" not in mod.page(page_of(game))


def test_staff_and_a_tournament_each_lift_only_their_own_pause(script, ada, bob, eve):
    cup = Cup(eve, [ada, bob]).start()
    [game] = cup.live()
    ok(cup.act(eve, "pause"))
    cup.advance()
    assert problem(script.do(f"/games/{game}/resume")) == (409, "wrong_phase")
    ok(script.do(f"/games/{game}/pause"))
    assert "stays paused" in ok(script.do(f"/games/{game}/resume"))["effect"]
    assert ada.look(game)["pause"]["by"] == "organiser"

    ok(script.do(f"/games/{game}/pause"))
    ok(cup.act(eve, "resume"))
    cup.advance()
    assert ada.look(game)["pause"]["by"] == "staff"
    ok(script.do(f"/games/{game}/resume"))
    assert not ada.look(game)["paused"]
