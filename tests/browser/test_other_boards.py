"""The page takes the board from the game's rules: a tall one, and one too wide for a finger."""

import re
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import Locator, expect

from tests.browser.audit import assert_accessible, audit
from tests.browser.tab import PHONE, Tab, centre, table
from tests.support.fleets import FLEETS, OCCUPIED, ships
from tests.support.players import Player, ok

pytestmark = pytest.mark.xdist_group("browser")

Pair = tuple[Player, Player]

TALL = {"board": {"columns": 7, "rows": 12}}
SQUARES = [f"{letter}{row}" for row in range(1, 13) for letter in "ABCDEFG"]


@pytest.fixture
def tab(open_tab: Callable[[Player], Tab], pair: Pair) -> Tab:
    return open_tab(pair[0])


def edges(element: Locator) -> list[float]:
    box = element.bounding_box()
    return [box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]]


def assert_is_7_by_12(waters: Locator) -> None:
    cells = waters.get_by_role("gridcell")
    assert cells.evaluate_all("cells => cells.map(cell => cell.dataset.square)") == SQUARES
    expect(waters.locator(".ruler span")).to_have_text([*"ABCDEFG", *map(str, range(1, 13))])
    corner = cells.last.bounding_box()
    assert corner["width"] == pytest.approx(corner["height"], abs=0.5)
    assert edges(cells.last)[2:] == pytest.approx(edges(waters.locator(".sea"))[2:], abs=1)


def test_a_ship_is_placed_up_to_the_edges_and_no_further(tab: Tab, pair: Pair, tmp_path: Path) -> None:
    game = table(*pair, TALL)
    ok(pair[0].place(game, FLEETS["classic"]))
    saves = tab.without_socket().hold("**/fleet")
    tab.go(f"/games/{game}", "Place your fleet")
    assert_is_7_by_12(tab.own)

    def lies(first: str, last: str) -> bool:
        squares = [*edges(tab.own_square(first))[:2], *edges(tab.own_square(last))[2:]]
        return edges(tab.own.locator(".ship.selected")) == pytest.approx(squares, abs=1)

    mouse = tab.page.mouse
    mouse.move(**centre(tab.own_square("A1")))
    mouse.down()
    mouse.move(**centre(tab.own_square("G12")), steps=3)
    mouse.up()
    tab.until(lambda: saves and lies("C12", "G12"), "the carrier to lie along the last row")
    assert saves[0].request.post_data_json["ships"][0]["start"] == "C12"

    tab.page.keyboard.press("r")
    expect(tab.main.get_by_role("status")).to_have_text(
        "The carrier lies down from C8, to stay on the board."
    )
    tab.until(lambda: lies("C8", "C12"), "the carrier to turn")
    assert_accessible(tab, tmp_path, "placing")


def test_the_keys_reach_the_last_square_and_the_game_is_checked_and_replayed(
    tab: Tab, pair: Pair, tmp_path: Path
) -> None:
    me, rival = pair
    game = table(
        me, rival, TALL, [*FLEETS["classic"][:-1], *ships("destroyer F12 across")], after_hit="fire_again"
    )
    tab.go(f"/games/{game}", "Your turn")
    for waters in (tab.enemy, tab.own):
        assert_is_7_by_12(waters)
    tab.square("A1").focus()
    for key in ["End", "ArrowRight", *["ArrowDown"] * 13, "Enter"]:
        tab.page.keyboard.press(key)
    expect(tab.square("G12")).to_have_attribute("data-mark", "hit")
    for key, square in [("PageUp", "G1"), ("PageDown", "G12")]:
        tab.page.keyboard.press(key)
        expect(tab.square(square)).to_be_focused()
    assert_accessible(tab, tmp_path, "battle")

    for square in ["F12", *OCCUPIED["classic"][:-2]]:
        ok(me.fire(game, square))
    tab.sees("You won")
    expect(tab.main.locator(".fair-play summary")).to_contain_text("✓")
    assert {"F12", "G12"} <= tab.marked(tab.enemy, "sunk")

    tab.go(f"/games/{game}/replay", "Replay")
    assert_is_7_by_12(tab.own)
    assert_accessible(tab, tmp_path, "replay")


def test_statistics_filters_and_the_heat_map_know_other_rules(tab: Tab, pair: Pair, tmp_path: Path) -> None:
    me, rival = pair
    fleet = ships("battleship D7 across", "cruiser A1 across", "destroyer A3 across")
    for game in (table(me, rival, {}, fleet, "small"), table(me, rival, TALL, FLEETS["classic"])):
        ok(me.fire(game, "B2"))
        ok(rival.act(game, "leave"))

    tab.go(f"/players/{me.username}", me.username)
    expect(tab.main.locator(".record p")).to_have_text(["Small 1 won, 0 lost", "House rules 1 won, 0 lost"])
    expect(tab.main.locator(".heat-map")).to_have_count(2)
    heat_map, house_rules = tab.main.locator(".heat-map").all()
    expect(heat_map).to_have_attribute("aria-label", re.compile(r"Most often on A1 \(100%\)"))
    expect(house_rules.locator(".heat span")).to_have_count(7 * 12)
    hottest = heat_map.locator(".heat span", has_text="100").last
    assert edges(hottest)[2:] == pytest.approx(edges(heat_map.locator(".heat"))[2:], abs=1)
    assert_accessible(tab, tmp_path, "heat-map")

    tab.go("/my-games", "My games")
    tab.main.get_by_text("Filter").click()
    tab.choose("Ruleset", "House rules")
    tab.button("Find games").click()
    expect(tab.main.locator(".games small")).to_have_text([re.compile("^House rules · 7 by 12 · ")])


def test_a_finger_plays_out_20_columns_and_no_tap_on_the_board_fires(
    open_tab: Callable[..., Tab], pair: Pair
) -> None:
    me, rival = pair
    rules = {"board": {"columns": 20, "rows": 12}, "ships": [{"name": "constructor", "length": 2}]}
    game = table(me, rival, rules, after_hit="fire_again")
    ok(me.place(game, ships("constructor A1 across")))
    ok(rival.place(game, ships("constructor S12 across"), ready=True))
    tab = open_tab(me, **PHONE).go(f"/games/{game}", "Place your fleet")
    tab.main.get_by_role("button", name="Constructor A1 across").tap()
    tab.own_square("P9").tap()
    expect(tab.own_square("Q9")).to_be_in_viewport(ratio=1)
    tab.own_square("Q9").tap()
    expect(tab.main.get_by_role("status")).to_have_text("The constructor lies across from Q9.")
    tab.button("Ready").tap()

    tab.sees("Your turn")
    expect(tab.square("T12")).to_be_in_viewport(ratio=1)
    tab.square("S11").tap()
    expect(tab.enemy.locator("[data-marked]")).to_have_count(0)
    assert tab.square("S11").bounding_box()["width"] >= 30
    for shown in (tab.square("T12"), *(tab.enemy.get_by_text(ruler, exact=True) for ruler in ("T", "12"))):
        expect(shown).to_be_in_viewport(ratio=0.9)
    for square in ("S11", "T12"):
        tab.square(square).tap()
        expect(tab.enemy.locator("[data-marked]")).to_have_attribute("data-square", square)
    expect(tab.button("Fire at T12")).to_be_in_viewport(ratio=1)
    assert me.look(game)["turn"]["number"] == 1
    assert audit(tab) == []

    tab.button("Fire at T12").tap()
    tab.fire("S12", lambda cell: (cell.tap(), tab.button("Fire at S12").tap()))
    tab.sees("You won")
    expect(tab.main).to_contain_text("You sank the whole fleet in 2 shots.")
    tab.enemy.get_by_role("button", name="Zoom out").tap()
    expect(tab.square("A1")).to_be_in_viewport(ratio=1)


def test_a_ship_longer_than_the_board_is_deep_does_not_turn(tab: Tab, pair: Pair) -> None:
    game = table(*pair, {"board": {"columns": 10, "rows": 5}, "ships": [{"name": "Eel", "length": 10}]})
    tab.go(f"/games/{game}", "Place your fleet")
    tab.own.locator("[data-ship]").first.click()
    tab.button("Rotate").click()
    expect(tab.main.get_by_role("status")).to_have_text("The eel is too long to turn on this board.")
    expect(tab.own.locator("[data-ship]")).to_have_count(10)
