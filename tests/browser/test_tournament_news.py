"""A tournament's page says why things are as they are."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.audit import assert_accessible
from tests.browser.backstage import make_rated, rest
from tests.browser.test_tournaments import live_game, tournament_of
from tests.support.players import PASSWORD, ok
from tests.support.service import eventually

pytestmark = pytest.mark.xdist_group("browser")


def test_a_start_is_announced_with_its_offset_and_a_rated_one_cannot_be_brought_forward(
    open_tab, service, pair, tmp_path
):
    day = (datetime.now(UTC) + timedelta(days=7)).date()
    tab = open_tab(pair[0], timezone_id="Asia/Tokyo").go("/tournaments/new", "Organise a tournament")
    tab.page.get_by_label("Name", exact=True).fill("Cup")
    tab.choose("Who can enter", "People and bots")
    tab.page.get_by_label("Starts by itself at").fill(f"{day}T18:00")
    with tab.page.expect_request("**/tournaments") as sent:
        tab.button("Create the tournament").click()
    assert sent.value.post_data_json["starts_at"] == f"{day}T09:00:00.000Z"
    tab.sees("Cup")
    path = tab.page.evaluate("location.hash.slice(1)")
    expect(tab.main).to_contain_text("It needs two entrants to start.")
    expect(tab.button("Start")).to_have_count(0)
    tab.main.get_by_text("How a bot enters").click()
    assert (
        tab.page.get_by_label("Command for a bot")
        .input_value()
        .endswith(f"--tournament {path.split('/')[-1]}")
    )
    assert_accessible(tab, tmp_path, "open")

    for player in pair:
        ok(player.post(f"{path}/join"))
    expect(tab.button("Start")).to_be_visible()
    make_rated(service, path.split("/")[-1])
    expect(tab.main).to_contain_text("Rated")
    expect(tab.button("Start")).to_have_count(0)
    ok(pair[0].delete("/me", {"password": PASSWORD}))
    tab.requests_may_fail = True
    visitor = open_tab().go(path, "Cup")
    expect(visitor.main).to_contain_text("This tournament was cancelled: its organiser’s account has gone.")


def test_a_bracket_marks_a_withdrawal_and_a_deleted_winner_has_still_won(open_tab, api, pair, tmp_path):
    winner, leaver = pair
    path = tournament_of(api.account(), pair, format="knockout")
    live_game(leaver)
    ok(leaver.post(f"{path}/withdraw"))
    eventually(lambda: ok(api.get(path))["winner"], "the end")
    ok(winner.delete("/me", {"password": PASSWORD}))
    tab = open_tab().go(path, "Cup")
    expect(tab.main.locator(".entry h2")).to_have_text("Former player won")
    expect(tab.main.locator(".tie p", has_text=leaver.username)).to_contain_text("withdrawn")
    assert_accessible(tab, tmp_path, "bracket")
    expect(tab.go("/tournaments", "Tournaments").main).to_contain_text("Won by Former player")


def test_the_page_says_who_rests_and_what_broke_a_tie(open_tab, api, tmp_path):
    players = [api.account() for _ in range(3)]
    path = tournament_of(players[0], players, format="round_robin")
    # The first seed rests first.
    tab = open_tab(players[0]).go(path, "Cup")
    expect(tab.main.locator(".entry")).to_contain_text("You rest in this round")
    expect(open_tab().go(path, "Cup").main).to_contain_text(f"{players[0].username} rests in this round.")
    assert_accessible(tab, tmp_path, "resting")
    tab.go("/how-to-play", "How to play")
    # Each loses one, and so all are level but for their seeds.
    for number, loser in enumerate((players[1], players[2], players[0]), 1):
        eventually(lambda number=number: ok(api.get(path))["round"] == number, "the round")
        ok(loser.act(live_game(loser), "leave"))
    tab.go(path, "Cup")
    expect(tab.main.locator(".entry")).to_contain_text(
        f"Level with {players[1].username}, and ahead as the better seed."
    )
    expect(tab.main.locator(".standings tbody tr").nth(1)).to_contain_text("ahead as the better seed")
    assert_accessible(tab, tmp_path, "tie")


def test_the_page_says_that_a_tournament_is_resting(open_tab, service, pair):
    path = tournament_of(pair[0], pair, format="swiss")
    live_game(pair[0])
    rest(service, path.split("/")[-1])
    expect(open_tab().go(path, "Cup").main).to_contain_text("this tournament is resting")
