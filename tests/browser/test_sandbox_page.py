"""The sandbox's own page, beside a builder's client."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.tab import PHONE
from tests.support.players import Player, ok

pytestmark = pytest.mark.xdist_group("browser")


def make_game(tab, sandbox, scenario, ruleset="classic"):
    """Gives the builder, as their client would be, and the game."""
    tab.page.goto("/sandbox/")
    tab.page.get_by_label("Scenario").select_option(scenario)
    tab.page.get_by_label("Ruleset").select_option(ruleset)
    tab.page.get_by_label("Seed").fill("7")
    tab.button("Make a game").click()
    tab.button("Copy Token").click()
    token = tab.page.evaluate("navigator.clipboard.readText()")
    builder = Player(sandbox.http, token)
    return builder, ok(builder.get("/me/games"))["results"][0]["id"]


@pytest.fixture
def open_page(open_tab, sandbox):
    return lambda **options: open_tab(
        at=sandbox, permissions=["clipboard-read", "clipboard-write"], **options
    )


def test_a_builder_plays_the_other_seat_causes_trouble_and_has_it_explained(open_page, sandbox, tmp_path):
    tab = open_page()
    builder, game = make_game(tab, sandbox, "waiting")
    status, traffic = tab.page.locator("#status"), tab.page.locator("#traffic li")
    tab.button("Joins").click()
    tab.button("Is ready").click()
    expect(tab.button("Is ready")).to_be_hidden()
    ok(builder.act(game, "ready"))
    expect(status).to_have_text("Your turn. Time stands still, 30 s before the next timer.")

    tab.button("503 for the next move").click()
    tab.button("Take back unavailable").click()
    tab.button("Lose the next reply").click()
    expect(tab.page.locator("#pending")).to_have_text("Take back lost_reply")
    with pytest.raises(httpx.TransportError):
        builder.fire(game, "B7")
    builder.fire(game, "<b>")
    builder.fire(game, "B7")
    expect(traffic.nth(0)).to_contain_text("409 not_your_turn")
    expect(traffic.nth(0)).to_contain_text("so that a repeat is known for one")
    expect(traffic.nth(1)).to_contain_text('"square":"<b>"')
    expect(traffic.nth(2)).to_contain_text("Fault: lost_reply → 201")

    tab.page.locator("#boards figure").first.get_by_role("button", name="C3").click()
    expect(status).to_contain_text("Your turn")
    assert builder.events(game)[-1]["shot"]["square"] == "C3"
    tab.button("Goes away").click()
    expect(status).to_contain_text("The opponent is away.")
    tab.page.screenshot(path=tmp_path / "sandbox.png", full_page=True)
    tab.button("Comes back").click()
    expect(status).not_to_contain_text("away")

    tab.page.reload()
    tab.button("30 s later").click()
    expect(status).to_contain_text("The opponent's turn")
    assert builder.events(game)[-1]["shot"]["automatic"]
    tab.button("Leaves").click()
    expect(status).to_have_text("You won: left.")


def test_on_a_phone_it_fires_the_opponents_salvo_and_says_what_cannot_be_made(open_page, sandbox, tmp_path):
    tab = open_page(**PHONE)
    builder, game = make_game(tab, sandbox, "their_turn", "salvo")
    own = tab.page.locator("#boards figure").first
    for square in ("A2", "A3", "A4", "A5"):
        own.get_by_role("button", name=square).click()
    expect(own.locator("[aria-pressed]")).to_have_count(4)
    tab.page.screenshot(path=tmp_path / "phone.png", full_page=True)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    own.get_by_role("button", name="A6").click()
    expect(tab.page.locator("#status")).to_contain_text("Your turn")
    assert [event["shot"]["square"] for event in builder.events(game)[-5:]] == ["A2", "A3", "A4", "A5", "A6"]

    tab.requests_may_fail = True
    tab.page.get_by_label("Scenario").select_option("ranked_won")
    tab.button("Make a game").click()
    expect(tab.page.get_by_role("alert")).to_contain_text("in a ruleset that has ratings")
