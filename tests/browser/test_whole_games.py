"""From the front page to the last shot."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import re

import pytest
from playwright.sync_api import expect

from tests.browser.backstage import hidden_fleet
from tests.browser.tab import PHONE, PLAIN_HOST
from tests.support.players import ok

pytestmark = pytest.mark.xdist_group("browser")

COLUMNS = "ABCDEFGHIJ"
SQUARES = [f"{column}{row}" for row in range(1, 11) for column in COLUMNS]


def occupied(fleet):
    return [square for ship in fleet for square in ship["squares"]]


def water(fleet):
    return [square for square in SQUARES if square not in occupied(fleet)]


def place(square):
    return COLUMNS.index(square[0]), int(square[1:])


def offset(start, end):
    return [b - a for a, b in zip(place(start), place(end), strict=True)]


def test_one_click_starts_a_classic_game_that_a_guest_plays_out_and_replays(open_tab, service, api):
    tab = open_tab().go("/", "Hide your fleet. Find theirs.")
    tab.button("Play the computer").click()
    tab.sees("Place your fleet")
    game, fleet = tab.game, hidden_fleet(service, tab.game)
    tab.button("Ready").click()

    expect(tab.enemy.locator("h2")).to_have_text("Computer’s waters 5 ships afloat")
    expect(tab.main.locator(".legend")).to_have_text(re.compile("■ ship× hit· miss✕ sunk"))
    tab.fire(water(fleet)[0])
    for square in fleet[0]["squares"]:
        expect(tab.enemy.locator(".ship")).to_have_count(0)
        tab.fire(square)
    expect(tab.enemy.locator("h2")).to_contain_text("4 ships afloat")
    expect(tab.enemy.locator(".ship.sunk")).to_have_count(1)
    expect(tab.main.locator(".detail")).to_contain_text(f"You sank the {fleet[0]['name']} at {square}.")
    assert tab.marked(tab.enemy, "clear") == set()
    for square in occupied(fleet[1:]):
        tab.fire(square)

    tab.sees("You won")
    expect(tab.main).to_contain_text("You sank the whole fleet in 18 shots.")
    expect(tab.main).to_contain_text("✓ Computer’s fleet never moved, and every answer was true.")
    shots = ok(api.get(f"/games/{game}/shots"))["results"]
    against = [shot["square"] for shot in shots if shot["seat"] == 1]
    assert {one for mark in ("miss", "hit", "sunk") for one in tab.marked(tab.own, mark)} == set(against)
    expect(tab.own.locator("[data-latest]")).to_have_attribute("data-square", against[-1])

    tab.link("Replay and analysis").click()
    tab.sees("Replay")
    assert tab.marked(tab.main, "miss") == set()
    tab.button("Next shot").click()
    caption = tab.main.get_by_role("status")
    expect(caption).to_contain_text(re.compile(rf"Shot 1 of {len(shots)}\. .*{shots[0]['square']}.*chance"))
    analysis = ok(api.get(f"/games/{game}/analysis"), 200)
    expect(caption).to_contain_text(f"chance to hit was {analysis['shots'][0]['chance']:.0%}")
    expect(tab.main.locator(".scorecard").first).to_contain_text(f"{analysis['players'][0]['accuracy']:.0%}")
    tab.button("Play").click()
    expect(tab.main.get_by_role("slider")).not_to_have_value(re.compile("^[012]$"))
    tab.main.get_by_role("slider").press("End")
    assert tab.marked(tab.main.locator(".waters").first, "sunk") == set(occupied(fleet))

    tab.link("Result").click()
    tab.button("Rematch").click()
    tab.sees("Place your fleet")
    assert api.look(tab.game)["rematch_of"] == game


def test_a_ten_ship_game_shades_the_squares_that_must_be_empty(open_tab, service, api):
    tab = open_tab(reduced_motion="no-preference").go("/new", "Set up a game")
    tab.choose("Ruleset", "Ten ships")
    tab.choose("Computer’s level", "Hard")
    tab.button("Start the game").click()
    tab.sees("Place your fleet")
    options = {"after_hit": "fire_again", "timer": "off", "first_shot": "host", "computer": "hard"}
    assert api.look(tab.game)["options"] == options
    expect(tab.main.get_by_role("timer")).to_have_count(0)
    fleet = hidden_fleet(service, tab.game)
    tab.button("Ready").click()

    first, *rest = fleet[0]["squares"]
    tab.fire(first)
    assert tab.marked(tab.enemy, "clear") == {
        square for square in SQUARES if [*map(abs, offset(first, square))] == [1, 1]
    }
    for square in rest:
        tab.fire(square)
    ring = [one for one in water(fleet) if any(max(map(abs, offset(one, s))) == 1 for s in [first, *rest])]
    assert tab.marked(tab.enemy, "clear") == set(ring)
    expect(tab.square(ring[0])).to_have_accessible_name(f"{ring[0]}, must be empty")

    tab.fire(ring[0])
    expect(tab.square(ring[0])).to_have_attribute("data-mark", "miss")
    for square in occupied(fleet[1:]):
        tab.fire(square)
    tab.sees("You won")
    expect(tab.enemy.locator("h2")).to_contain_text("0 ships afloat")


def test_a_game_by_keyboard_alone(open_tab, service):
    tab = open_tab().go("/", "Hide your fleet. Find theirs.")
    keys = tab.page.keyboard

    def tab_to(control):
        for _ in range(30):
            keys.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {control}")

    tab_to(tab.button("Play the computer"))
    keys.press("Enter")
    tab.sees("Place your fleet")
    tab_to(tab.button("Ready"))
    keys.press("Space")

    expect(tab.enemy.get_by_role("grid")).to_be_focused()
    keys.press("ArrowDown")
    expect(tab.square("A1")).to_be_focused()
    cursor = "A1"
    for number, square in enumerate(sorted(occupied(hidden_fleet(service, tab.game)), key=place)):
        across, down = offset(cursor, square)
        for key in ["ArrowRight"] * across + ["ArrowDown"] * down + ["ArrowUp"] * -down:
            keys.press(key)
        tab.fire(square, lambda _, key=("Enter", "Space")[number % 2]: keys.press(key))
        cursor = square
    tab.sees("You won")
    expect(tab.heading).to_be_focused()
    tab_to(tab.button("Rematch"))


def test_a_game_on_a_phone_by_touch(open_tab, service):
    tab = open_tab(**PHONE).go("/new", "Set up a game")
    tab.page.get_by_text("Fire again").tap()
    tab.button("Start the game").tap()
    tab.sees("Place your fleet")
    expect(tab.button("Ready")).to_be_in_viewport(ratio=1)
    tab.button("Ready").tap()

    fleet = hidden_fleet(service, tab.game)
    expect(tab.enemy.get_by_role("grid")).to_be_in_viewport(ratio=1)
    assert tab.square("A1").bounding_box()["width"] >= 30
    for square in [water(fleet)[-1], *occupied(fleet)]:
        tab.fire(square, lambda cell: cell.tap())
    tab.sees("You won")
    expect(tab.heading).to_be_in_viewport()


def test_two_browsers_play_a_ranked_game_through_a_reload_and_a_restart(open_tab, service, api):
    players = [api.account(), api.account()]
    tabs = [open_tab(players[0]), open_tab(players[1], host=PLAIN_HOST)]
    for tab in tabs:
        tab.go("/ranked", "Ranked play").choose("Ruleset", "Ten ships")
        tab.button("Find an opponent").click()
    for tab in tabs:
        tab.sees("Place your fleet")
        tab.button("Ready").click()
    game = tabs[0].game
    for tab in tabs:
        tab.sees(re.compile("turn"))
    if players[0].look(game)["you"] != api.look(game)["turn"]["seat"]:
        players.reverse()
        tabs.reverse()
    (winner, loser), (first, second) = players, tabs
    fleets = [seen["players"][seen["you"]]["fleet"] for seen in (player.look(game) for player in players)]
    targets = occupied(fleets[1])

    first.fire(water(fleets[1])[0])
    second.fire(water(fleets[0])[0])
    first.fire(targets[0])
    first.page.reload()
    expect(first.square(targets[0])).to_have_attribute("data-mark", "hit")
    first.fire(targets[1])

    first.requests_may_fail = second.requests_may_fail = True
    service.stop()
    try:
        first.square(targets[2]).click()
        for tab in tabs:
            expect(tab.banners).to_contain_text("The connection is lost.")
    finally:
        service.start()
    for tab in tabs:
        expect(tab.banners).not_to_contain_text("The connection is lost.")
    expect(second.own_square(targets[2])).to_have_attribute("data-mark", "hit")
    for square in targets[3:]:
        first.fire(square)

    first.sees("You won")
    second.sees("You lost")
    expect(second.enemy.locator(".ship:not(.sunk)")).to_have_count(10)
    shots = ok(api.get(f"/games/{game}/shots"))["results"]
    assert [shot["square"] for shot in shots] == [water(fleets[1])[0], water(fleets[0])[0], *targets]
    for tab, player, rival in [(first, winner, loser), (second, loser, winner)]:
        rating = ok(player.get("/me"))["ratings"]["ten_ship"]["rating"]
        expect(tab.main).to_contain_text(f"Your rating: 1500 → {rating}")
        expect(tab.main).to_contain_text(f"✓ {rival.username}’s fleet never moved")

    second.button("Unrated rematch").click()
    second.sees("Rematch offered")
    first.button("Accept unrated rematch").click()
    for tab in tabs:
        tab.sees("Place your fleet")
