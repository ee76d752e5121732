"""Organising, entering, playing and following tournaments."""

import re
import secrets
from itertools import product

import pytest
from playwright.sync_api import expect

from games.tournaments.rules.formats import MAX_ENTRANTS, MAX_GAMES, most_games, rounds_for
from games.tournaments.rules.matches import Format
from tests.browser.audit import assert_accessible
from tests.browser.backstage import hidden_fleet
from tests.browser.tab import PHONE
from tests.support.fleets import OPEN_WATER
from tests.support.players import firing, ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")

SMALL_PHONE = {**PHONE, "viewport": {"width": 360, "height": 560}}
AWKWARD_NAME = "<b>Cup</b>" + "W" * 60


def tournament_of(organiser, entrants, *, start=True, **settings):
    """Gives its path, which is the same in the API and in the browser."""
    path = "/tournaments/" + ok(organiser.post("/tournaments", {"name": "Cup", **settings}), 201)["id"]
    for entrant in entrants:
        ok(entrant.post(f"{path}/join"))
    if start:
        ok(organiser.post(f"{path}/start"))
    return path


def live_game(player):
    return eventually(lambda: ok(player.get("/me/games", status="live"))["results"], "a game")[0]["id"]


def win(service, winner, loser):
    """Each is a player and their tab. The tabs declare ready, and the winner's fires the last shot."""
    for _, tab in (winner, loser):
        tab.button("Ready").click()
    game = winner[1].game
    seen = eventually(lambda: (now := winner[0].look(game))["turn"] and now, "firing")
    own, other = (
        [square for ship in hidden_fleet(service, game, seat) for square in ship["squares"]]
        for seat in (seen["you"], 1 - seen["you"])
    )
    if seen["turn"]["seat"] != seen["you"]:
        ok(loser[0].fire(game, next(square for square in OPEN_WATER if square not in own)))
    for square in other[:-1]:
        ok(winner[0].fire(game, square))
    winner[1].fire(other[-1])
    winner[1].sees("You won")
    loser[1].sees("You lost")


def stop_clock(tab):
    """A countdown then waits for the test, however busy the machine is."""
    tab.page.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 5)


def count_down(tab):
    expect(tab.main.locator(".next-game").get_by_role("timer")).to_be_in_viewport(ratio=1)
    tab.page.clock.run_for(8000)
    tab.page.clock.resume()
    tab.sees("Place your fleet")


def test_four_people_play_a_knockout_from_the_form_to_the_csv(open_tab, service, api, tmp_path):
    people = [api.account(f"{name}{secrets.token_hex(2)}") for name in ("Ann", "Bo", "Cy", "W" * 20)]
    ann, bo, cy, di = seats = [(person, open_tab(person, **SMALL_PHONE)) for person in people]
    for _, tab in seats:
        tab.page.clock.install()
    host = ann[1].go("/tournaments/new", "Organise a tournament")
    host.page.get_by_label("Name", exact=True).fill("Friday cup")
    host.choose("Format", "Knockout")
    host.choose("After a hit", "Fire again")
    host.page.get_by_label("Entrants that you expect").fill("4")
    expect(host.main.get_by_role("status")).to_have_text(
        "4 entrants play 3 games in 2 rounds. That takes roughly 20 minutes."
    )
    assert_accessible(host, tmp_path, "form")
    host.button("Create the tournament").click()
    host.sees("Friday cup")
    link = host.page.get_by_label("Link to this tournament").input_value()
    for _, tab in seats:
        tab.page.goto(link)
        tab.button("Join").click()
        expect(tab.main).to_contain_text("You have entered.")
    expect(host.main).to_contain_text("4 entrants play 3 games")
    assert_accessible(host, tmp_path, "open")

    for _, tab in seats:
        stop_clock(tab)
    host.button("Start").click()
    host.button("Start now").click()
    host.button("Stay here").click()
    host.page.clock.run_for(9000)
    host.page.clock.resume()
    expect(host.main).to_contain_text("is under way, and its timer is running.")
    assert_accessible(host, tmp_path, "bracket")
    host.link("Go now").click()
    for _, tab in (bo, cy, di):
        count_down(tab)

    win(service, ann, di)
    expect(di[1].button("Rematch")).to_have_count(0)
    di[1].link("Back to the tournament").click()
    stop_clock(host)
    win(service, bo, cy)
    expect(host.link("Go now")).to_be_in_viewport(ratio=1)
    host.page.screenshot(path=tmp_path / "next-game.png")
    count_down(host)
    bo[1].page.clock.run_for(8000)
    onlooker = di[1]
    expect(onlooker.main).to_contain_text("You have been knocked out.")
    expect(onlooker.main.get_by_role("link", name="Watch")).to_have_attribute("href", f"#/games/{host.game}")
    win(service, bo, ann)

    expect(onlooker.toast).to_have_text("“Friday cup” has finished.")
    expect(onlooker.main.get_by_role("heading", name=f"{bo[0].username} won")).to_be_visible()
    expect(onlooker.main.locator("tbody tr").first).to_contain_text(
        re.compile(f"{bo[0].username}.*100% 2/2.*34.100%")
    )
    assert_accessible(onlooker, tmp_path, "finished")
    with onlooker.page.expect_download() as sheet:
        onlooker.link("Standings as CSV").click()
    assert sheet.value.path().read_text().splitlines()[1].startswith(f"1,{bo[0].username},")
    with onlooker.page.expect_download() as records:
        onlooker.link("Records of the games").click()
    assert len(records.value.path().read_text().splitlines()) == 3


def test_a_round_robin_is_followed_live_and_its_organiser_removes_and_cancels(open_tab, api, tmp_path):
    organiser = api.account()
    bots = [api.account(secrets.token_hex(3).ljust(size, "W"), kind="bot") for size in (24, 6, 8, 10, 12)]
    path = tournament_of(
        organiser, bots, name=AWKWARD_NAME, format="round_robin", games_per_match=2, games_at_once=2
    )
    tab = open_tab(organiser).go("/tournaments", "Tournaments")
    assert_accessible(tab, tmp_path, "list")
    tab.link(AWKWARD_NAME).first.click()
    tab.sees(AWKWARD_NAME)
    expect(tab.main.locator(".cross-table .live")).to_have_count(4)

    loser, winner = bots[1], bots[4]
    focused = tab.main.locator(".standings").get_by_role("link", name=winner.username)
    focused.focus()
    first = live_game(loser)
    ok(loser.act(first, "leave"))
    score = tab.link(f"{winner.username} 1\N{EN DASH}0 against {loser.username}, live")
    expect(score).to_be_visible()
    expect(focused).to_be_focused()
    assert_accessible(tab, tmp_path, "cross-table")
    score.click()
    expect(tab.main.get_by_role("link", name="Review game")).to_have_attribute("href", f"#/games/{first}")
    expect(tab.main.get_by_role("link", name="Watch game")).to_have_count(1)
    assert_accessible(tab, tmp_path, "match")

    tab.link(AWKWARD_NAME).click()
    tab.link("Organiser\N{RIGHT SINGLE QUOTATION MARK}s desk").click()
    tab.button(f"Remove {loser.username}").click()
    tab.button("Remove").click()
    expect(tab.button(f"Reinstate {loser.username}")).to_be_visible()
    tab.link(AWKWARD_NAME).click()
    expect(tab.main.locator(".standings tr").filter(has_text=loser.username)).to_contain_text("withdrawn")
    unfinished = live_game(bots[2])
    tab.page.go_back()
    tab.button("Cancel tournament").click()
    tab.button("Cancel it").click()
    expect(tab.main).to_contain_text("This tournament was cancelled by its organiser.")
    tab.go(f"/games/{unfinished}", "No contest")
    expect(tab.main).to_contain_text("The organiser or the staff called this game off.")
    expect(tab.link("Back to the tournament")).to_have_attribute("href", f"#{path}")


def test_a_swiss_is_read_by_round_or_player_and_takes_nobody_from_another_game(open_tab, api, tmp_path):
    me, rival, third = (api.account() for _ in range(3))
    path = tournament_of(me, [me, rival, third], format="swiss", rounds=3, start=False)
    visitor = open_tab(api.guest()).go("/tournaments/new", "Organise a tournament")
    expect(visitor.main).to_contain_text("An organiser needs a name")
    visitor.go(path, "Cup")
    expect(visitor.main).to_contain_text("You need an account to enter.")

    other = firing(me, api.guest())
    tab = open_tab(me)
    tab.page.clock.install()
    tab.go(f"/games/{other}", "Your turn")
    ok(me.post(f"{path}/start"))
    expect(tab.link("Another game began")).to_be_visible()
    tab.page.clock.run_for(15_000)
    assert tab.game == other

    ok(rival.act(live_game(rival), "leave"))
    matches = visitor.main.locator(".games li")
    expect(matches).to_contain_text(["Round 2", "Round 2"])
    visitor.page.get_by_label("Player").select_option(third.username)
    expect(matches).to_contain_text(["Round 1 · A bye", "Round 2"])
    visitor.page.get_by_label("Player").select_option("Everyone")
    visitor.page.get_by_label("Round").select_option("Round 1")
    expect(matches.filter(has_text=rival.username)).to_contain_text(f"Round 1 · {me.username} won")
    assert_accessible(visitor, tmp_path, "swiss")

    tab.go(path, "Cup").button("Withdraw").click()
    tab.button("Withdraw and forfeit").click()
    expect(tab.main).to_contain_text("You have withdrawn, and get no more games.")
    ok(me.post(f"{path}/cancel"))


def test_the_form_counts_as_the_server_does_and_explains_a_refusal(open_tab, api):
    tab = open_tab(api.account()).go("/tournaments/new", "Organise a tournament")
    cases = list(product(Format, [2, 3, 8, 9, 128], [1, 20], [None, 5]))
    counted = tab.page.evaluate(
        """async cases => {
          const { sizeOf, MOST_ENTRANTS, MOST_GAMES } = await import("/static/play/rules/tournament.js");
          const sizes = cases.map(([format, entrants, games_per_match, rounds]) =>
            sizeOf({ format, games_per_match, rounds }, entrants));
          return [MOST_ENTRANTS, MOST_GAMES, sizes.map(({ rounds, budget }) => [rounds, budget])];
        }""",
        [[form.value, *rest] for form, *rest in cases],
    )
    sizes = [[rounds_for(form, n, asked), most_games(form, n, each, asked)] for form, n, each, asked in cases]
    assert counted == [MAX_ENTRANTS, MAX_GAMES, sizes]

    outlook = tab.main.get_by_role("status")
    tab.choose("Who can enter", "Bots")
    tab.page.get_by_label("Games a match").fill("20")
    tab.page.get_by_label("Entrants that you expect").fill("16")
    expect(outlook).to_have_text("16 entrants play 2,400 games in 15 rounds. That takes roughly 20 minutes.")
    tab.page.get_by_label("Games a match").fill("1000")
    expect(outlook).to_contain_text("could need 120,000 games, and the limit is 50,000")
    tab.requests_may_fail = True
    tab.page.get_by_label("Name", exact=True).fill("Too big")
    tab.page.get_by_label("Most entrants").fill("16")
    tab.button("Create the tournament").click()
    expect(tab.main.get_by_role("alert")).to_contain_text("Allow at most 10 entrants")
    expect(tab.page.get_by_label("Most entrants")).to_be_focused()
