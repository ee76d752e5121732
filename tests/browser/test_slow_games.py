"""Slow games, and the mail and webhooks that tell of them."""

# ruff: noqa: RUF001 (the page has real apostrophes and signs)

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.browser.audit import assert_accessible
from tests.browser.tab import PHONE
from tests.support.fleets import FLEETS
from tests.support.mail import link_in
from tests.support.players import PASSWORD, firing, ok, problem
from tests.support.receiver import Receiver

pytestmark = pytest.mark.xdist_group("browser")

HOME = "Hide your fleet. Find theirs."


def numbered(tab):
    marks = tab.enemy.locator("[data-plan]").evaluate_all("cells => cells.map(cell => ({ ...cell.dataset }))")
    return [mark["square"] for mark in sorted(marks, key=lambda mark: int(mark["plan"]))]


def test_a_slow_game_is_played_by_plans_over_two_visits(open_tab, pair, tmp_path):
    me, rival = pair
    tab = open_tab(me, **PHONE).go(f"/new?invite={rival.username}", "Set up a game")
    tab.choose("Pace", "Slow")
    tab.choose("Timer", "Three days")
    tab.choose("First shot", "Mine")
    tab.button("Send the challenge").click()
    expect(tab.main).to_contain_text("You need not wait here.")
    game, other = tab.game, firing(me, rival, timer="daily")
    assert ok(rival.act(game, "join"))["options"]["timer"] == "three_days"
    ok(rival.place(game, FLEETS["classic"], ready=True))
    tab.sees("Place your fleet")
    ok(me.place(game, FLEETS["classic"], ready=True))
    tab.sees("Your turn")

    tab.button("Plan shots").tap()
    for square in ("J10", "H8", "J9", "A1", "J8", "H8"):
        tab.square(square).tap()
    assert (numbered(tab), me.look(game)["plan"]) == (["J10", "J9", "A1", "J8"], [])
    assert_accessible(tab, tmp_path, "planning")
    tab.button("Fire plan").tap()
    tab.sees(f"{rival.username}’s turn")
    assert numbered(tab) == me.look(game)["plan"] == ["J9", "A1", "J8"]
    tab.link("Next game (1 waiting)").tap()
    tab.sees("Your turn")
    assert tab.game == other

    ok(rival.put(f"/games/{game}/plan", {"squares": ["A10", "B10", "B2"]}))
    tab.go("/", HOME)
    expect(tab.main.locator(".games li")).to_contain_text(["23 hours and 59 minutes", "2 days and 23 hours"])
    tab.go(f"/games/{game}", "Your turn")
    expect(tab.main.locator(".recap p")).to_have_text(
        ["You hit A1, and missed at J9.", f"{rival.username} hit B2, and missed at A10 and B10."]
    )
    assert numbered(tab) == []
    expect(tab.main.locator("[data-fresh]")).to_have_count(5)
    assert_accessible(tab, tmp_path, "recap")
    tab.fire("B1")
    expect(tab.main.locator(".recap")).to_be_hidden()


def test_an_address_is_added_and_a_lost_password_is_reset_by_mail(open_tab, api, mailbox, tmp_path):
    me = api.account()
    address = f"{me.username}@mail.invalid"
    tab = open_tab(me).go("/settings", "Settings")
    tab.button("Add an address").click()
    tab.page.get_by_label("Mail address", exact=True).fill(address)
    tab.page.get_by_role("dialog").get_by_label("Your password").fill(PASSWORD)
    tab.button("Send a link to confirm it").click()
    expect(tab.main).to_contain_text(f"{address} is not confirmed yet.")
    tab.page.goto(link_in(mailbox.wait_for(address)))
    tab.sees("Confirm your mail address")
    assert ok(me.get("/me/email"))["email"] is None
    tab.button("Confirm the address").click()
    tab.sees("Your address is confirmed")
    tab.go("/settings", "Settings").page.get_by_label("Tell me of challenges").uncheck()
    expect(tab.toast).to_contain_text("Notices are off.")
    assert ok(me.get("/me/preferences"))["mail_notices"] is False
    tab.go("/", HOME).page.close()

    tab = open_tab().go("/sign-in", "Sign in")
    tab.link("Forgot your password?").click()
    tab.page.get_by_label("Username or mail address").fill(address)
    tab.button("Send me a link").click()
    tab.sees("Look in your mail")
    link = link_in(mailbox.wait_for(address))
    tab.page.goto(link)
    tab.page.get_by_label("New password").fill("another passphrase")
    assert_accessible(tab, tmp_path, "reset")
    tab.button("Set the password").click()
    tab.sees("Sign in")
    expect(tab.page.get_by_label("Username")).to_have_value(me.username)
    tab.enter("Sign in", me.username, "another passphrase")
    tab.sees(HOME)
    assert ok(tab.player(api).get("/me"))["username"] == me.username
    assert problem(me.get("/me")) == (401, "not_authenticated")

    tab.requests_may_fail = True
    tab.page.goto(link)
    tab.page.get_by_label("New password").fill("a third passphrase")
    tab.button("Set the password").click()
    expect(tab.main.get_by_role("alert")).to_contain_text("link")

    tab.go("/settings", "Settings").button("Remove the address").click()
    tab.page.get_by_role("dialog").get_by_label("Your password").fill("another passphrase")
    tab.button("Remove").click()
    expect(tab.toast).to_contain_text("Your address is removed.")
    assert ok(tab.player(api).get("/me/email"))["email"] is None


def test_a_webhook_is_added_turned_off_tested_and_deleted(open_tab, api, tmp_path):
    me = api.account()
    tab = open_tab(me).go("/settings", "Settings")
    with Receiver(410) as receiver:
        tab.button("Add a webhook").click()
        tab.page.get_by_label("Address to call").fill(receiver.url)
        tab.page.get_by_label("Event types").fill("your_turn, challenged")
        tab.button("Add it").click()
        secret, row = (
            tab.page.get_by_label("Webhook secret").input_value(),
            tab.main.locator(".webhooks > li"),
        )
        tab.button(f"Test {receiver.url}").click()
        expect(row).to_contain_text("It answered 410 Gone.")
        row.get_by_text("Recent deliveries").click()
        expect(row).to_contain_text("The answer was 410.")
        assert_accessible(tab, tmp_path, "webhooks")
        receiver.answer = 204
        tab.button(f"Test {receiver.url}").click()
        expect(tab.toast).to_contain_text("The test arrived.")
    expect(row.locator(".tag").first).to_have_text("On")
    assert (
        Webhook(secret).verify(receiver.calls[-1].body, receiver.calls[-1].headers)["type"] == "webhook_test"
    )
    assert ok(me.get("/webhooks"))["results"][0]["events"] == ["challenged", "your_turn"]
    tab.button(f"Delete {receiver.url}").click()
    tab.button("Delete").click()
    expect(row).to_have_count(0)
    assert ok(me.get("/webhooks"))["results"] == []


def test_a_webhook_that_is_turned_off_is_told_of(open_tab, pair):
    me, rival = pair
    tab = open_tab(me)
    with tab.following("/me/events"):
        tab.go("/", HOME)
    with Receiver(410) as receiver:
        ok(me.post("/webhooks", {"url": receiver.url}))
        rival.create(invite=me.username)
        expect(tab.toast).to_contain_text("A webhook of yours has been turned off.")
