"""An evening of accidents, and the screens that put them right."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import re
import secrets
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.backstage import hidden_fleet, run_out, started_long_ago
from tests.browser.tab import PHONE
from tests.browser.test_tournaments import live_game, tournament_of
from tests.support.players import ok, unfired
from tests.support.service import eventually
from tests.support.tournaments import Cup, check_standings

pytestmark = pytest.mark.xdist_group("browser")

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}


def play(service, cup, game):
    """Whoever fires first knows where the ships are."""
    players = [cup.players[name] for name in cup.seated(game)]
    for player in players if cup.organiser.look(game)["status"] == "placing" else ():
        ok(player.act(game, "ready"))
    seat = cup.organiser.look(game)["turn"]["seat"]
    targets = {square for ship in hidden_fleet(service, game, 1 - seat) for square in ship["squares"]}
    for square in targets.intersection(unfired(players[seat].look(game))):
        ok(players[seat].fire(game, square))


def live_games(cup, count):
    return eventually(lambda: len(games := cup.live()) == count and games, f"{count} live games")


def test_a_class_of_23_gets_through_a_typo_a_latecomer_a_wrong_removal_and_a_fire_drill(
    open_tab, service, api, tmp_path
):
    teacher, suffix = api.account(), secrets.token_hex(2)
    *children, latecomer = (api.account(f"child{number}-{suffix}") for number in range(1, 24))
    settings = {"options": {"after_hit": "fire_again"}, "kind": "human"}
    cup = Cup(teacher, children, name="Class 4b Siwss", rounds=20, **settings)
    desk = open_tab(teacher).go(cup.path, "Class 4b Siwss")
    screen = open_tab(**PROJECTOR).go(f"{cup.path}/projector", "Class 4b Siwss")

    desk.link("Organiser’s desk").click()
    desk.link("Change the settings").click()
    desk.page.get_by_label("Name", exact=True).fill("Class 4b Swiss")
    desk.page.get_by_label("Rounds", exact=True).fill("2")
    desk.choose("Each next round starts", "When I say")
    desk.button("Save the changes").click()
    desk.button("Start").click()
    desk.button("Start now").click()
    assert cup.history()[0]["before"] == {"name": "Class 4b Siwss", "next_round": "automatic", "rounds": 20}
    screen.sees("Class 4b Swiss")
    live_games(cup, 11)

    late = open_tab(latecomer, **PHONE)
    late.page.goto(screen.main.locator(".invitation a").inner_text())
    expect(late.main).to_contain_text("You can still enter, and play from the next round.")
    late.button("Join").click()
    expect(late.main).to_contain_text("entered for round 2")
    cup.players[latecomer.username] = latecomer

    child = open_tab(children[0], **PHONE).go(f"/games/{live_game(children[0])}", "Place your fleet")
    desk.button(f"Remove {children[0].username}").click()
    desk.button("Remove").click()
    child.link("Back to the tournament").click()
    expect(child.main).to_contain_text("Its organiser can put you back.")
    desk.button(f"Undo: Removed {children[0].username}").click()
    child.link("Go now").click()
    child.sees("Place your fleet")

    # The bell rings, and nobody thinks to pause. One pair had finished.
    finished, *deserted = sorted(live_games(cup, 11), key=lambda game: game == child.game)
    play(service, cup, finished)
    run_out(service, *deserted)
    eventually(lambda: all(teacher.look(game)["turn"] for game in deserted), "the first time-outs")
    run_out(service, *deserted)
    expect(desk.main).to_contain_text("Most players are missing, so it has paused itself.")
    expect(screen.main).to_contain_text("Most players are missing")
    assert sum(row["wins"] for row in cup.standings()) == sum(row["points"] for row in cup.standings()) == 1
    assert_accessible(desk, tmp_path, "desk")
    desk.button("Resume, and replay missed games").click()
    replayed = live_games(cup, 10)

    # It rings again, and this time the teacher does.
    child.go(f"/games/{live_game(children[0])}", re.compile("Place your fleet|Your turn|.*’s turn"))
    desk.button("Pause").click()
    desk.button("Say why").click()
    desk.page.get_by_label("What the players see").fill("Fire drill <b>")
    desk.button("Tell them").click()
    child.sees("Paused")
    expect(child.main).to_contain_text("The tournament is paused: Fire drill <b>")
    expect(screen.main).to_contain_text("Fire drill <b>")
    assert_accessible(screen, tmp_path, "projector")
    desk.button("Undo: Paused").click()
    expect(desk.button("Pause")).to_be_visible()
    for game in replayed:
        play(service, cup, game)

    desk.button("Start round 2").click()
    for game in live_games(cup, 11):
        play(service, cup, game)
    expect(screen.main).to_contain_text("won!")
    expect(screen.main.locator(".places li")).to_have_count(23)
    assert screen.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    standings, matches, records = cup.standings(), cup.matches(), cup.records()
    check_standings(cup.look(), standings, matches, records)
    assert [(row["withdrawn"], row["sitting_out"]) for row in standings] == [(False, False)] * 23
    reasons = {record["game"]["id"]: record["game"]["result"]["reason"] for record in records}
    assert [reasons[game] for match in matches for game in match["games"]] == ["sunk"] * 22
    assert sum(row["wins"] for row in standings) == 22


def test_a_result_is_set_and_undone_and_a_player_sits_out_from_the_game(open_tab, api, pair, tmp_path):
    me, rival = pair
    organiser, helper = api.account(), api.account()
    path = tournament_of(organiser, pair, format="swiss", games_per_match=3)
    desk = open_tab(organiser).go(f"{path}/desk", "Organiser’s desk")
    desk.button("Add a co-organiser").click()
    desk.page.get_by_label("Username").fill(helper.username)
    desk.button("Add them").click()
    expect(desk.button(f"Take away {helper.username}")).to_be_visible()
    open_tab(me).go(f"{path}/desk", "Run aground")

    tab = open_tab(me, **PHONE).go(f"/games/{live_game(me)}", "Place your fleet")
    tab.button("Ready").click()
    tab.sees("Your fleet is ready")
    desk = open_tab(helper).go(f"{path}/desk", "Organiser’s desk")
    desk.button("Pause").click()
    desk.main.get_by_role("button", name="Set result of").click()
    desk.choose("Winner", rival.username)
    desk.page.get_by_label("Reason").fill("Agreed")
    desk.button("Set it").click()
    expect(desk.main).to_contain_text(f"{rival.username} won, as the organiser ruled")
    expect(tab.toast).to_contain_text("Your result in “Cup” was corrected.")
    tab.button("Sit out the next games").click()
    expect(tab.main).to_contain_text("You are sitting out. You keep your place.")
    expect(desk.main).to_contain_text("Chose to sit out")
    assert_accessible(tab, tmp_path, "sitting-out")
    tab.button("I’m back").click()
    desk.main.get_by_role("button", name="Undo: Gave").click()
    desk.button("Resume").click()
    tab.link("Go now").click()
    tab.sees("Place your fleet")

    desk.button("Finish now").click()
    desk.button("Finish it").click()
    desk.button("Undo: Finished it early").click()
    expect(desk.main).to_contain_text("Reopened, to be put right.")
    tab.go(path, "Cup")
    expect(tab.main.locator("section", has_text="Corrections")).to_contain_text("“Agreed”")
    ok(organiser.post(f"{path}/cancel"))


def test_a_weekly_arena_from_the_form_to_the_table_of_its_series(service, open_tab, pair, tmp_path):
    me, rival = pair
    tab = open_tab(me, timezone_id="Europe/London").go("/tournaments/new", "Organise a tournament")
    tab.page.get_by_label("Name", exact=True).fill("Club night")
    tab.page.get_by_label("Description").fill("Room 4\nBring a pencil")
    tab.choose("Format", "Arena")
    tab.page.get_by_label("Minutes", exact=True).fill("30")
    tab.page.get_by_label("Starts by itself at").fill(f"{datetime.now(UTC).date() + timedelta(days=2)}T18:00")
    tab.choose("Repeats", "Every week")
    tab.button("Create the tournament").click()
    expect(tab.main).to_contain_text("Every week, by the clocks of Europe/London.")
    path = tab.page.evaluate("location.hash.slice(1)")
    assert ok(me.get(path))["description"] == "Room 4\nBring a pencil"
    tab.button("Join").click()
    ok(rival.post(f"{path}/join"))
    tab.button("Start").click()
    tab.button("Start now").click()
    tab.button("Stay here").click()
    expect(tab.main.locator(".tournament-clock")).to_contain_text(re.compile(r"Ends in (30|2\d):"))
    ok(rival.act(live_game(rival), "leave"))
    expect(tab.main.locator(".games").first).to_contain_text(f"Arena · {me.username} won")
    assert_accessible(tab, tmp_path, "arena")

    tab.go(f"{path}/settings", "Change the settings").page.get_by_label("Minutes", exact=True).fill("40")
    tab.button("Save the changes").click()
    expect(tab.main).to_contain_text("Changed the length")
    ok(me.post(f"{path}/finish"))
    series = ok(me.get(path))["series"]
    tab.go(f"/series/{series}", "Club night")
    expect(tab.main).to_contain_text("It starts by itself on")
    tab.link("See the series").click()
    expect(tab.main.locator("tbody tr").first).to_have_text(f"1{me.username}211")
    assert_accessible(tab, tmp_path, "series")

    # One that is reopened has the link only until the next is nearer.
    ok(me.post(f"{path}/reopen"))
    tab.go(f"/series/{series}", "Club night")
    expect(tab.main).to_contain_text("Reopened, to be put right.")
    started_long_ago(service, path.rpartition("/")[2])
    tab.go(f"/series/{series}", "Club night")
    expect(tab.main).to_contain_text("It starts by itself on")
