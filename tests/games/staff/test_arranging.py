import pytest
from django.utils import timezone

from accounts.models import SiteSettings
from games.models import ArrangedGame, Game
from tests.games.staff.staff import GAMES, deeds, in_days, text_of
from tests.support import tasks
from tests.support.clubs import Class
from tests.support.players import errors, ok, problem
from tests.support.ranked import rating

PAIR = [["ada", "bob"]]


def later(script, pairs=PAIR):
    return [
        each["id"] for each in ok(script.do("/games", pairs=pairs, starts_at=in_days(1).isoformat()))["games"]
    ]


def reach_their_time():
    ArrangedGame.objects.update(starts_at=timezone.now())
    tasks.keep_dates()


def test_games_start_at_once_with_their_rules_and_seats(script, ada, bob, eve):
    ok(ada.put("/me/blocks/bob"))
    terms = {"rules": {"board": {"columns": 8, "rows": 8}}, "options": {"timer": "relaxed"}}
    games = ok(script.do("/games", pairs=[["BOB", " ada "], ["ada", "eve"]], **terms), 201)["games"]
    seen = ada.look(games[0]["id"])
    assert (seen["status"], seen["you"], seen["ranked"]) == ("placing", 1, False)
    assert (seen["rules"]["board"]["rows"], seen["options"]["timer"]) == (8, "relaxed")
    assert eve.news()[-1] | {"type": "game_started", "game": games[1]["id"]} == eve.news()[-1]
    assert deeds() == ["arrange", "arrange"]


def test_a_rated_game_is_rated(script, ada, bob):
    [game] = ok(script.do("/games", pairs=PAIR, rated=True))["games"]
    ok(bob.act(game["id"], "leave"))
    assert rating(ada)["rating"] > 1500


def test_one_bad_pair_arranges_nothing_and_is_named(api, script, ada, bob, eve):
    api.account("hal", kind="bot")
    ok(script.do("/accounts/eve/suspend"))
    for pair, status, why in [
        (["ada", "nobody"], 422, "no player called nobody"),
        (["ada", "ADA"], 409, "cannot meet themselves"),
        (["ada", "eve"], 409, "suspended"),
        (["ada", "hal"], 409, "a person and a bot"),
    ]:
        reply = script.do("/games", pairs=[*PAIR, pair], rated=True)
        assert (reply.status_code, "Pair 2: " in reply.text, why in reply.text) == (status, True, True)
    assert problem(script.do("/games", pairs=[["ada", "mod"]])) == (403, "not_permitted")
    for body, field in [
        ({"pairs": []}, "pairs"),
        ({"pairs": PAIR * 101}, "pairs"),
        ({"starts_at": "2020-01-01T00:00Z"}, "starts_at"),
        ({"starts_at": in_days(1).replace(tzinfo=None).isoformat()}, "starts_at"),
        ({"starts_at": in_days(400).isoformat()}, "starts_at"),
        ({"rated": True, "visibility": "private"}, "rated"),
        ({"rated": True, "ruleset": "salvo"}, "rated"),
        ({"options": {"timer": "off"}}, "options.timer"),
        ({"options": {"computer": "hard"}}, "options.computer"),
    ]:
        assert [name for name, _ in errors(script.do("/games", **{"pairs": PAIR, **body}))] == [field]
    assert (Game.objects.count(), deeds()) == (0, ["suspend"])


@pytest.mark.parametrize(
    "typed", ["ada v bob", "\ufeffada\tbob\r\n\r\n", '"ada","bob",', "Ada - Bob", "ada vs. bob"]
)
def test_the_admin_reads_pairs_as_people_type_and_paste_them(mod, ada, bob, typed):
    reply = mod.client.post(f"{GAMES}arrange/", {"reason": "The league", "pairs": typed}, follow=True)
    assert "Games started: 1." in text_of(reply.text)
    assert bob.look(Game.objects.get().id)["you"] == 1


def test_a_later_game_is_announced_and_starts_once_under_its_id(script, ada, bob):
    [game] = later(script)
    tasks.keep_dates()
    [upcoming] = ok(bob.get("/me"))["upcoming_games"]
    assert (upcoming["id"], upcoming["opponent"], Game.objects.count()) == (game, "ada", 0)
    assert bob.news()[-1]["starts_at"] == upcoming["starts_at"]

    SiteSettings.objects.update_or_create({"maintenance": "on"}, id=SiteSettings.ID)
    reach_their_time()
    assert problem(script.do("/games", pairs=PAIR)) == (409, "wrong_phase")
    assert Game.objects.count() == 0
    SiteSettings.objects.update(maintenance="off")
    reach_their_time()
    reach_their_time()
    assert (bob.look(game)["status"], ok(bob.get("/me"))["upcoming_games"]) == ("placing", [])
    assert [each["type"] for each in bob.news()] == ["game_arranged", "game_started"]


def test_a_later_game_is_called_off_by_staff_or_by_a_suspension(script, ada, bob, eve):
    first, _, third = later(script, [*PAIR, ["ada", "eve"], ["bob", "ada"]])
    ok(script.do(f"/arranged-games/{first}/call_off"))
    assert (bob.news()[-1]["game"], bob.news()[-1]["starts_at"]) == (first, None)
    ok(script.do("/accounts/eve/suspend"))
    reach_their_time()
    assert [game.id for game in Game.objects.all()] == [third]
    assert "suspended" in ok(script.get("/audit", action="call_off"))["results"][0]["reason"]


def test_a_managed_account_meets_only_its_club_in_private_and_unrated(api, script, ada, bob):
    zoe, jose = Class(ada).pupils()
    both = [[zoe.username, jose.username]]
    assert "only within that club" in script.do("/games", pairs=[[zoe.username, "bob"]]).json()["detail"]
    assert "never rated" in script.do("/games", pairs=both, rated=True).json()["detail"]
    [game] = ok(script.do("/games", pairs=both, visibility="public"))["games"]
    assert zoe.look(game["id"])["visibility"] == "private"
    assert problem(bob.get(f"/games/{game['id']}")) == (404, "not_found")
