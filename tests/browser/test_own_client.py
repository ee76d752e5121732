"""The manual's examples of the JavaScript client, run as they are written."""

import re
from collections.abc import Callable
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.backstage import hidden_fleet
from tests.browser.tab import Tab
from tests.client.examples import BUILDING, examples
from tests.client_js.node import PACKAGE, run
from tests.support.players import Api, Player, ok
from tests.support.service import Service
from tests.support.tools import program

pytestmark = pytest.mark.xdist_group("browser")

WEB_CLIENT, _, PROGRAM, _ = examples(BUILDING / "javascript-client.md")


def test_the_web_client_is_played_from_a_file(
    open_tab: Callable[..., Tab], service: Service, api: Api, tmp_path: Path
) -> None:
    assert len(WEB_CLIENT.code.splitlines()) < 60
    file = tmp_path / "play.html"
    file.write_text(WEB_CLIENT.at(service.url))
    tab = open_tab()
    tab.page.goto(file.as_uri())
    expect(tab.heading).to_have_text("Your turn")
    expect(tab.page.locator("#clock")).to_have_text(re.compile(r"\d+ s"))
    expect(tab.page.locator("#mine [data-mark=S], #mine [data-mark=x]")).to_have_count(17)

    me = Player(api.http, tab.page.evaluate("sessionStorage.token"))
    [game] = ok(me.get("/me/games"))["results"]
    squares = [square for ship in hidden_fleet(service, game["id"]) for square in ship["squares"]]
    for number, square in enumerate(squares):
        target = tab.page.locator(f"#theirs [title={square}]")
        target.click()
        expect(target).to_have_attribute("data-mark", re.compile("[x#]"))
        if number == 8:
            tab.page.reload()
    expect(tab.heading).to_have_text("You won")
    expect(tab.page.locator("#theirs [data-mark='#']")).to_have_count(17)
    assert me.look(game["id"])["result"]["winner"] == 0


def test_the_program_plays_a_game(service: Service, api: Api, tmp_path: Path) -> None:
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/seabattle-client").symlink_to(PACKAGE)
    (tmp_path / "play.mjs").write_text(PROGRAM.at(service.url))
    outcome, game = run([program("node"), "play.mjs"], folder=tmp_path).split()
    assert outcome == ["won", "lost"][api.look(game)["result"]["winner"]]
