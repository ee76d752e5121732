"""Setting up house rules, and reading them in words."""

from collections.abc import Callable
from functools import partial

import pytest
from playwright.sync_api import Request, expect

from tests.browser.audit import audit
from tests.browser.tab import PHONE, Tab
from tests.support.players import Api, ok

pytestmark = pytest.mark.xdist_group("browser")

GERMAN = [{"length": length, "count": 6 - length} for length in (5, 4, 3, 2)]
# What the manual says to ask for.
PRESETS = {
    "Boxed game": {"rules": {"hits_name_ship": True}},
    "Boxed Salvo": {"rules": {"shots": "afloat", "hits_name_ship": True}},
    "Paper Salvo": {"ruleset": "salvo"},
    "French": {"ruleset": "ten_ship", "rules": {"shots": 3}},
    "Italian": {"rules": {"touching": False}},
    "Research": {"rules": {"board": {"columns": 8, "rows": 8}}},
    "German": {"ruleset": "ten_ship", "rules": {"ships": GERMAN}},
}


def asks_for(api: Api, rules: object, request: Request) -> bool:
    """It is sent again, since the page aborts a request that is out of date, and that reply is then gone."""
    return (
        request.url.endswith("/layouts")
        and ok(api.post("/layouts", request.post_data_json))["rules"] == rules
    )


def test_each_preset_is_the_manuals_and_one_sets_up_a_tournament(
    open_tab: Callable[..., Tab], api: Api
) -> None:
    tab = open_tab(api.account()).go("/tournaments/new", "Organise a tournament")
    tab.page.get_by_label("Name", exact=True).fill("Flottenmanöver")
    tab.choose("After a hit", "Fire again")
    tab.choose("After a hit", "Turn passes")
    tab.choose("Ruleset", "House rules")
    for title, asked in PRESETS.items():
        rules = ok(api.post("/layouts", asked))["rules"]
        with tab.page.expect_request(partial(asks_for, api, rules)):
            tab.choose("Start from", title)
        expect(tab.main.get_by_role("group", name="After a hit")).to_have_count(int(rules["shots"] == 1))

    tab.choose("Who can find", "Private")
    tab.button("Create the tournament").click()
    tab.sees("Flottenmanöver")
    expect(tab.main.locator(".title")).to_contain_text(
        "House rules · 10 by 10 · 10 ships of 5, 4, 4, 3, 3, 3, 2, 2, 2 and 2 squares · No touching · "
        "A hit fires again"
    )
    for path, heading in [("/ranked", "Ranked play"), ("/leaderboard", "Leaderboard")]:
        tab.go(path, heading)
        offered = tab.main.get_by_role("group", name="Ruleset").get_by_role("radio")
        assert offered.evaluate_all("all => all.map(one => one.value)") == ["classic", "ten_ship"]


def test_edited_rules_are_refused_mended_listed_and_remembered(
    open_tab: Callable[..., Tab], api: Api
) -> None:
    me = api.account()
    tab = open_tab(me, **PHONE).go("/new?opponent=player", "Set up a game")
    tab.requests_may_fail = True
    field, sample = tab.page.get_by_label, tab.main.locator(".sample")
    tab.choose("Ruleset", "Small")
    tab.choose("Ruleset", "House rules")
    expect(sample.locator(".ship")).to_have_count(3)

    field("Length of ship 1").select_option("9")
    expect(sample).to_have_text("A ship of 9 squares is too long for a board of 7 by 7.")
    field("Columns").select_option("12")
    tab.button("Remove ship 2").click()
    tab.button("Add a ship").click()
    field("Name of ship 1").fill("<b>Bold</b>")
    expect(sample).to_contain_text("Name a ship with letters")
    for ship in (1, 3):
        field(f"Name of ship {ship}").fill("Flying Dutchman")
    expect(sample).to_contain_text("There is already a flying dutchman of length 9.")
    tab.button("Open the table").click()
    expect(field("Name of ship 3")).to_be_focused()
    field("Name of ship 3").fill("")
    field("How many of ship 3").select_option("2")
    field("Shots in a turn").select_option("3")
    field("shots together").check()
    field("Ships may touch", exact=True).uncheck()
    field("A hit names the ship").check()
    expect(sample).to_contain_text("A hit tells you which ship it struck.")
    expect(sample.locator(".ship")).to_have_count(4)
    assert audit(tab) == []

    tab.button("Open the table").click()
    tab.sees("Your table is open")
    game = tab.game
    expect(tab.main).to_contain_text("You get 3 shots a turn. You mark them all, and fire them as one salvo.")
    assert me.look(game)["rules"] == {
        "board": {"columns": 12, "rows": 7},
        "ships": [
            {"name": "flying_dutchman", "length": 9, "count": 1},
            {"name": "destroyer", "length": 2, "count": 1},
            {"name": "ship_2", "length": 2, "count": 2},
        ],
        "touching": False,
        "shots": 3,
        "together": True,
        "hits_name_ship": True,
    }
    tab.go("/lobby", "Lobby")
    expect(tab.main.locator(f"li:has([href$='{game}'])")).to_contain_text(
        "House rules · 12 by 7 · 4 ships of 9, 2, 2 and 2 squares · No touching · Hits name the ship · "
        "3 shots a turn, fired together"
    )
    ok(me.act(game, "leave"))
    tab.go("/new", "Set up a game")
    expect(field("Name of ship 1")).to_have_value("Flying Dutchman")
    expect(sample.locator(".ship")).to_have_count(4)
