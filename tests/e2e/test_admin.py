"""A moderator's day in Chromium, on the real `serve`."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.admin import confirm, follow, look, sign_in
from tests.support.fleets import FLEETS
from tests.support.players import PASSWORD, firing, ok, problem
from tests.support.ranked import rating
from tests.support.service import eventually
from tests.support.streams import stream

pytestmark = pytest.mark.xdist_group("shared_serve")

REASONS = {
    "Extend the timer": "Bob's train is in a tunnel",
    "Award the win": "Ada left the room for good",
    "Annul": "The two had agreed on the result",
    "Suspend": "Third fixed game this week",
}
SHOTS = "C3 D3 B3 A3 F6 H8 E1 D1 C1 G2 J5 B8 E9 A5 B5 I3".split()  # noqa: SIM905


def ranked_game(ada, bob):
    ok(ada.put("/queue"))
    ok(bob.put("/queue"))
    game = eventually(lambda: ok(ada.get("/queue"))["game"] and ok(bob.get("/queue"))["game"], "a pairing")
    for player in (ada, bob):
        seen = ok(player.place(game, FLEETS["classic"], ready=True))
    first, second = (bob, ada) if seen["turn"]["seat"] == seen["you"] else (ada, bob)
    for one, other in zip(SHOTS, reversed(SHOTS[2:]), strict=False):
        ok(first.fire(game, one))
        ok(second.fire(game, other))
    return game


def test_a_moderator_finds_a_game_and_puts_it_right(page, shared_serve):
    service, api = shared_serve
    service.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    service.manage("createsuperuser", "--username", "root", "--noinput")
    ada, bob, _ = (api.account(name) for name in ("ada", "bob", "mona"))
    casual, game = firing(ada, bob), ranked_game(ada, bob)

    sign_in(page, service, "root")
    follow(page, "Accounts")
    follow(page, "mona")
    follow(page, "Set staff roles")
    page.get_by_label("Moderator").check()
    confirm(page, "Set staff roles", "A volunteer")
    page.get_by_role("button", name="Log out").click()
    page.get_by_text("Logged out").wait_for()

    sign_in(page, service, "mona")
    page.get_by_label("Find a game").fill("Bob")
    look(page, "front")
    page.get_by_role("button", name="Find games").click()
    follow(page, "Yes")
    page.wait_for_url("**ranked=yes*")
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    look(page, "games")
    follow(page, game)
    page.locator("#board-1").wait_for()
    look(page, "live")

    seen = ada.look(game)
    with stream(ada, f"/games/{game}/events", after=seen["last_event"]) as events:
        follow(page, "Extend the timer")
        page.get_by_label("Seconds").fill("120")
        confirm(page, "Extend the timer", REASONS["Extend the timer"])
        assert next(events)["type"] == "deadline_extended"
        before, after = (datetime.fromisoformat(each["deadline"]) for each in (seen, ada.look(game)))
        assert after - before == timedelta(seconds=120)

        follow(page, "Award the win")
        page.get_by_label("bob").check()
        look(page, "award")
        confirm(page, "Award the win", REASONS["Award the win"])
        [ended] = events
    assert (ended["result"]["winner"], ended["result"]["reason"]) == (1 - seen["you"], "adjudicated")
    assert rating(bob)["rating"] > 1500

    ok(
        eventually(
            lambda: (reply := api.get(f"/games/{game}/analysis")).status_code == 200 and reply, "it", 240
        )
    )
    with stream(bob, "/me/events", after=ok(bob.get("/me"))["last_event"]) as news:
        follow(page, "Annul")
        confirm(page, "Annul", REASONS["Annul"])
        assert next(news)["after"] == rating(bob)["rating"] == 1500
    assert api.look(game)["result"]["unrated_because"] == "annulled"
    expect(page.get_by_text("Accuracy")).to_have_count(2)
    look(page, "ended")

    log, last = f"/games/{casual}/events", ada.look(casual)["last_event"]
    with stream(ada, log, after=last) as hers, stream(bob, log, after=last) as his:
        follow(page, "bob")
        follow(page, "Suspend")
        confirm(page, "Suspend", REASONS["Suspend"])
        assert [event["type"] for event in hers] == [event["type"] for event in his] == ["game_ended"]
    assert problem(bob.get("/me")) == (403, "suspended")
    assert ada.look(casual)["result"]["reason"] == "adjudicated"
    look(page, "account")

    follow(page, "Audit log")
    for action, reason in REASONS.items():
        expect(page.get_by_role("row").filter(has_text=reason)).to_contain_text(f"mona{action}")
    look(page, "audit")


def test_back_and_forward_never_show_a_reveal_again(page, shared_serve):
    service, api = shared_serve
    service.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    service.manage("createsuperuser", "--username", "inspector", "--noinput")
    game = firing(api.account(), api.account())
    sign_in(page, service, "inspector")
    page.goto(f"{service.url}/admin/games/game/{game}/reveal/")
    page.get_by_label("Reason").fill("A complaint")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".board .ship")).to_have_count(34)
    for away, back in (("history.back()", "history.forward()"), ("location = '/admin/'", "history.back()")):
        page.evaluate(away)
        page.wait_for_function("!document.querySelector('.board')")
        page.evaluate(back)
        page.wait_for_function("document.querySelectorAll('.board').length === 2")
        assert page.evaluate("document.querySelectorAll('.board .ship').length") == 0
