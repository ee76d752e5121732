"""The page takes the board from the rules. No service offers another yet, so its replies are rewritten."""

import json
import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Locator, Route, expect

from tests.browser.audit import assert_accessible
from tests.browser.tab import Tab, centre
from tests.support.fleets import FLEETS
from tests.support.players import Player, firing, ok, placing, sink_all

pytestmark = pytest.mark.xdist_group("browser")

SQUARES = [f"{letter}{row}" for row in range(1, 13) for letter in "ABCDEFG"]


@pytest.fixture
def tab(open_tab: Callable[[Player], Tab], pair: tuple[Player, Player]) -> Tab:
    """The first of the pair, who is told that every ruleset has 7 columns and 12 rows."""
    tab, rulesets = open_tab(pair[0]), ok(pair[0].get("/rulesets"))
    for rules in rulesets["results"]:
        rules["board"] = {"columns": 7, "rows": 12}
    tab.page.route("**/rulesets", lambda route: route.fulfill(json=rulesets))
    return tab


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


def test_a_ship_is_placed_up_to_the_edges_and_no_further(
    tab: Tab, pair: tuple[Player, Player], tmp_path: Path
) -> None:
    game = placing(*pair)
    ok(pair[0].place(game, FLEETS["classic"]))
    saves = tab.hold("**/fleet")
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


def test_the_keys_reach_the_last_square_and_fire_at_it(
    tab: Tab, pair: tuple[Player, Player], tmp_path: Path
) -> None:
    me, rival = pair
    game = firing(me, rival, after_hit="fire_again")
    tab.go(f"/games/{game}", "Your turn")
    for waters in (tab.enemy, tab.own):
        assert_is_7_by_12(waters)
    for square in ("A5", "B5", "A1"):
        tab.fire(square)
    assert_accessible(tab, tmp_path, "battle")

    shots = tab.hold("**/shots")
    tab.square("A1").focus()
    for key in ["End", "ArrowRight", *["ArrowDown"] * 13, "Enter"]:
        tab.page.keyboard.press(key)
    tab.until(lambda: shots, "the shot")
    assert shots[0].request.post_data_json["square"] == "G12"


def test_an_ended_game_is_checked_replayed_and_mapped(
    tab: Tab, pair: tuple[Player, Player], tmp_path: Path
) -> None:
    me, rival = pair
    game = sink_all(firing(me, rival, after_hit="fire_again"), me, rival)["id"]
    salt = me.events(game)[-1]["salts"][1]

    def move_the_destroyers_to_row_12(route: Route) -> None:
        reply: Any = json.loads(re.sub(r'"([AB])5"', r'"\g<1>12"', route.fetch().text()))
        for loser in reply.get("players", [])[1:]:
            ships = ",".join(sorted("{name}/{start}/{direction}".format(**ship) for ship in loser["fleet"]))
            loser["fleet_commitment"] = sha256(f"{game}:1:{salt}:{ships}".encode()).hexdigest()
        route.fulfill(json=reply)

    tab.page.route(re.compile(rf"/api/v1/games/{game}(/events\?.*)?$"), move_the_destroyers_to_row_12)
    tab.go(f"/games/{game}", "You won")
    expect(tab.main.locator(".fair-play summary")).to_contain_text("✓")
    assert {"A12", "B12"} <= tab.marked(tab.enemy, "sunk")

    tab.go(f"/games/{game}/replay", "Replay")
    assert_is_7_by_12(tab.own)
    assert_accessible(tab, tmp_path, "replay")

    heat = {"games": 1, "squares": [*[[0] * 7] * 11, [0] * 6 + [1]]}
    tab.page.route("**/me/heatmap*", lambda route: route.fulfill(json=heat))
    tab.go(f"/players/{me.username}", me.username)
    heat_map = tab.main.locator(".heat-map").first
    expect(heat_map).to_have_attribute("aria-label", re.compile(r"Most often on G12 \(100%\)"))
    hottest = heat_map.locator(".heat span", has_text="100")
    assert edges(hottest)[2:] == pytest.approx(edges(heat_map.locator(".heat"))[2:], abs=1)
    assert_accessible(tab, tmp_path, "heat-map")
