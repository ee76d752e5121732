"""The check of a commitment, where `crypto.subtle` is missing and where the server lies."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.browser.tab import PLAIN_HOST
from tests.support.players import firing, ok

pytestmark = pytest.mark.xdist_group("browser")


def test_the_clients_sha256_agrees_with_pythons_on_plain_http(open_tab):
    page = open_tab(host=PLAIN_HOST).go("/how-to-play", "How to play").page
    assert page.evaluate("[typeof crypto.subtle, typeof navigator.clipboard]") == ["undefined", "undefined"]
    texts = [*("a" * length for length in range(200)), "naïve ⚓ 🚢"]
    hashes = page.evaluate(
        "async texts => texts.map((await import('/static/play/rules/sha256.js')).sha256)", texts
    )
    assert hashes == [sha256(text.encode()).hexdigest() for text in texts]


def test_a_moved_ship_or_a_false_answer_is_found_out(open_tab, pair):
    me, rival = pair
    game = firing(me, rival)
    tab = open_tab(me).go(f"/games/{game}", "Your turn")
    tab.fire("A1")
    ok(rival.act(game, "leave"))
    verdict = tab.main.locator(".fair-play summary")
    expect(verdict).to_contain_text("✓")

    def tamper(path, change):
        def answer(route):
            reply = route.fetch().json()
            change(reply)
            route.fulfill(json=reply)

        tab.page.unroute_all(behavior="wait")  # The page may be reading the game once more.
        tab.page.route(f"**/api/v1/games/{game}{path}", answer)
        tab.page.reload()

    def move_a_ship_and_forge_its_commitment(reply):
        cheat = reply["players"][1]
        cheat["fleet"][-1] |= {"start": "A9", "squares": ["A9", "B9"]}
        ships = ",".join(sorted("{name}/{start}/{direction}".format(**ship) for ship in cheat["fleet"]))
        salt = me.events(game)[-1]["salts"][1]
        cheat["fleet_commitment"] = sha256(f"{game}:1:{salt}:{ships}".encode()).hexdigest()

    def call_the_hit_a_miss(reply):
        next(event["shot"] for event in reply["events"] if "shot" in event)["result"] = "miss"

    tamper("", move_a_ship_and_forge_its_commitment)
    expect(verdict).to_have_text(f"✗ {rival.username}’s fleet is not the one that was committed to.")
    tamper("/events*", call_the_hit_a_miss)
    expect(verdict).to_contain_text("does not fit the answers")
