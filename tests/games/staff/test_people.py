"""Dealing with players and their apps."""

import re

import pytest

from accounts.models import Account
from core.jobs import send_after_commit
from games.models import FairPlay
from games.play import jobs
from games.staff.fair_play import measuring
from games.staff.fair_play.evidence import figures_of
from tests.games.staff.staff import page_of, text_of
from tests.support import tasks
from tests.support.fleets import FLEETS
from tests.support.oauth import APP, Flow, refusal
from tests.support.players import PASSWORD, firing, ok, problem, sink_all
from tests.support.ranked import ranked, rated_win, rating

APPS, FAIR_PLAY = "/admin/oauth2_provider/application/", "/admin/games/fairplay/"


def sign_up(api, username):
    return api.post("/accounts", {"username": username, "password": PASSWORD})


def board(api, kind):
    return [row["username"] for row in ok(api.get("/leaderboard", kind=kind, provisional=True))["results"]]


def weigh_all():
    for _ in range(20):
        tasks.measure_fair_play()


def test_a_new_name_shows_everywhere_and_the_old_one_only_signs_its_owner_in(api, ada, bob, mod):
    game = rated_win(ada, bob)
    assert [mod.do("rename", ada, username=name).status_code for name in ("BOB", "a b", "ada")] == [
        409,
        422,
        409,
    ]
    mod.did("rename", ada, username=" grace ")
    assert "ada" not in api.get(f"/games/{game}/record").text + str(board(api, "human"))
    assert (ok(ada.get("/me"))["username"], ada.news()[-1]["field"]) == ("grace", "username")
    assert ok(ada.with_token().get("/me"))["username"] == "grace"
    assert (api.get("/players/ada").status_code, problem(sign_up(api, "Ada"))) == (
        404,
        (409, "username_taken"),
    )
    assert mod.do("rename", bob, username="ada").status_code == 409
    mod.did("rename", ada, username="Ada")


def test_staff_delete_an_account_but_not_their_own(api, ada, bob, mod):
    game = firing(ada, bob)
    mod.did("delete_account", ada)
    assert (problem(ada.get("/me")), bob.look(game)["result"]["winner"]) == ((401, "not_authenticated"), 1)
    assert (mod.do("delete_account", ada).status_code, mod.do("delete_account", mod.player).status_code) == (
        409,
        403,
    )


def test_marking_as_a_bot_moves_a_player_off_peoples_boards_and_can_be_undone(api, ada, bob, mod):
    rated_win(ada, bob)
    ok(ada.put("/queue"))
    mod.did("mark_as_bot", ada)
    assert (board(api, "human"), board(api, "bot"), ok(ada.get("/queue"))["status"]) == (
        ["bob"],
        ["ada"],
        "idle",
    )
    robot = api.account(kind="bot")
    ok(robot.act(ranked(ada, robot), "leave"))
    mod.did("mark_as_human", ada)
    assert (board(api, "human"), mod.do("mark_as_human", robot).status_code) == (["ada", "bob"], 409)


@pytest.mark.parametrize(
    "name", ["admin", "ADMIN_2", "Moderator", "sea-battle", "SeaBattleStaff", "the_support_team"]
)
def test_a_name_that_passes_for_staff_is_reserved_but_whoever_has_one_keeps_it(api, ada, name):
    assert problem(sign_up(api, name)) == problem(sign_up(api.guest(), name)) == (409, "username_taken")
    holder = Account.objects.get(username="ada")
    holder.take_name(name)
    holder.save()
    ok(api.post("/tokens", {"username": name, "password": PASSWORD}))
    ok(sign_up(api, "badminton"))


@pytest.mark.parametrize("way", ["turned off", "suspended"])
def test_an_app_stops_when_it_is_turned_off_or_its_developer_is_suspended(api, ada, bob, mod, way):
    flow = Flow(api, ok(bob.post("/apps", APP))["id"])
    granted, code = flow.player(), flow.code()
    [app] = mod.found(APPS, q="periscope")
    assert "<i>" not in mod.page(APPS) + mod.page(f"{APPS}{app}/")

    def switch(action, on_account):
        if way == "suspended":
            return mod.did(on_account, bob)
        return mod.client.post(f"{APPS}{app}/{action}/", {"reason": "It cheats"})

    switch("turn_off", "suspend")
    assert (problem(granted.get("/me")), refusal(flow.exchange(code))) == (
        (401, "not_authenticated"),
        (400, "invalid_grant"),
    )
    assert (flow.ask().status_code, "stopped this app" in flow.ask().text) == (400, True)
    ok(ada.get("/me"))
    switch("turn_on", "restore")
    ok(granted.get("/me"))
    ok(flow.player().get("/me"))


def test_the_front_page_groups_open_reports_by_player_with_the_actions_a_click_away(api, ada, bob, eve, mod):
    for reporter, name, text in [
        (ada, "eve", "One"),
        *[(ada, "bob", f"<i>{n}") for n in range(4)],
        (bob, "eve", "Two"),
    ]:
        ok(reporter.post("/reports", {"username": name, "reason": "abuse", "text": text}))
    page = mod.page("/admin/")
    cases = re.findall(r"(\w+) : (\d) reports, from (\d)", text_of(page, "reports"))
    assert (cases, "<i>" in page) == ([("eve", "2", "2"), ("bob", "4", "1")], False)
    assert {f"{page_of(eve)}{rest}" for rest in ("#fair-play", "suspend/", "rename/")} <= set(page.split('"'))
    for link in re.findall(r'href="([^"]+/dismiss/)"', page)[:2]:
        mod.client.post(link, {"reason": "No case"})
    assert "eve" not in text_of(mod.page("/admin/"), "reports")


def test_a_pair_that_trades_wins_is_listed_and_one_action_annuls_just_their_games(ada, bob, eve, mod):
    honest = rated_win(ada, eve)
    for winner, loser in [(ada, bob), (bob, ada)] * 3:
        rated_win(winner, loser)
    weigh_all()
    assert sorted(re.findall(r"(\w+) trades wins", text_of(mod.page(FAIR_PLAY)))) == ["ada", "bob"]
    assert "bob 6 3 6: stands out" in text_of(mod.page(page_of(ada)), "pairs")
    assert "Games annulled: 6" in mod.did("annul_pair", ada, opponent=bob.account["id"])
    assert (rating(ada)["games"], rating(bob)["games"], ada.look(honest)["result"]["rated"]) == (1, 0, True)
    assert "trades wins" not in mod.page(FAIR_PLAY)


def test_rated_games_are_weighed_in_the_background_and_take_turns_with_analyses(ada, bob, mod, monkeypatch):
    weighed = []
    monkeypatch.setattr(
        measuring, "figures_of", lambda shots, fleet: weighed.append(shots) or figures_of(shots, fleet)
    )
    game = ranked(ada, bob)
    for player in (ada, bob):
        ok(player.place(game, FLEETS["classic"], ready=True))
    sink_all(game, ada, bob)
    assert "1 to come" in text_of(mod.page(page_of(ada)), "fair-play")
    send_after_commit(jobs.ANALYSE, game)
    tasks.measure_fair_play()
    assert FairPlay.objects.count() == 1
    tasks.analyse(game)
    weigh_all()
    lucky = FairPlay.objects.get(account=ada.account["id"])
    assert (lucky.games, lucky.knows_the_fleet) == (1, False)
    assert sorted(sum(shot.hit for shot in shots) for shots in weighed) == [0, 17]
    assert all(shot.chart.fired.bit_count() == n for shots in weighed for n, shot in enumerate(shots))
    assert "Rated games weighed 1 Hits beyond chance" in text_of(mod.page(page_of(ada)), "fair-play")
    FairPlay.objects.update(knows_the_fleet=True)
    assert "Accounts that stand out: 2" in mod.page("/admin/")
