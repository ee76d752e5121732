"""The admin in Chromium, on a phone and under a double click."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.games.staff.staff import Staff, in_days
from tests.support.admin import follow, look, sign_in
from tests.support.players import firing, ok
from tests.support.totp import code_for

TEXT = "They told me in the chat where every one of my ships was, and then sank them without a miss."


@pytest.fixture(autouse=True)
def _static_files(settings):
    settings.WHITENOISE_USE_FINDERS = True


@pytest.fixture
def mona(web):
    """Ask for it before `page`: Django refuses queries on a thread that runs Playwright's event loop."""
    return Staff(web.api.account("mona"), "Moderator")


def test_a_report_can_be_read_on_a_phone(mona, page, web):
    ada, bob = web.api.account("ada"), web.api.account("a_rather_long_username")
    ok(
        bob.post(
            "/reports", {"username": "ada", "reason": "cheating", "text": TEXT, "game": firing(ada, bob)}
        )
    )
    page.set_viewport_size({"width": 390, "height": 800})
    sign_in(page, web, "mona")
    for name, path in (("phone-front", "/admin/"), ("phone-reports", "/admin/games/report/")):
        page.get_by_text("Log out").wait_for()
        page.goto(web.url + path)
        look(page, name)
        assert page.get_by_text(TEXT[:40]).bounding_box()["width"] >= 180
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_double_click_sends_a_form_once(mona, page, web):
    sign_in(page, web, "mona")
    page.get_by_role("link", name="Second factor").click()
    page.get_by_label("Code:").fill(code_for(page.locator("#key").inner_text()))
    page.wait_for_load_state()
    sent = """button => {
      const stopped = [];
      addEventListener("submit", event => stopped.push(event.defaultPrevented));
      button.click();
      button.click();
      return stopped;
    }"""
    assert page.get_by_role("button", name="Confirm").evaluate(sent) == [False, True]
    expect(page.locator("#recovery-codes li")).to_have_count(10)


@pytest.fixture
def league(mona, web):
    players = [web.api.account(name) for name in ("ada", "bob", "eve")]
    game = firing(*players[:2])
    mona.did("note", game, text="Bob says that Ada was told where his fleet is.")
    mona.did("pause", game, note="We are looking into a complaint.")
    mona.pass_second_factor()
    return players, mona.client.cookies[settings.SESSION_COOKIE_NAME].value


def test_a_league_is_set_up_and_many_rows_are_changed_by_hand(league, page, web):
    players, session = league
    page.context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": web.url}])
    page.goto(f"{web.url}/admin/")
    look(page, "paused-front")
    page.locator("#paused").get_by_role("link", name="ada v bob").click()
    look(page, "paused-game")

    def send(name, **fields):
        for label, value in {**fields, "Reason": "The league"}.items():
            page.get_by_label(label).first.fill(value)
        look(page, name)
        page.get_by_role("button", name="Confirm").click()

    follow(page, "Games")
    follow(page, "Arrange games")
    send("arrange", Pairs="ada v eve\nbob v eve", Start=f"{in_days(2):%Y-%m-%dT%H:%M}")
    expect(page.get_by_text("Games arranged: 2.")).to_be_visible()
    look(page, "arranged")

    follow(page, "Tokens")
    follow(page, "Make a staff token")
    page.get_by_label("Add an account").check()
    send("token", Name="League")
    expect(page.locator("#secret")).to_contain_text("sb_staff_")

    follow(page, "Accounts")
    follow(page, "Add an account")
    send("add", Username="anne")
    expect(page.locator("#secret")).to_contain_text(f"{web.url}/#/reset-password")
    look(page, "added")

    follow(page, "Accounts")
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option(label="Suspend")
    look(page, "selected")
    page.locator("button[name=index]").click()
    send("many")
    expect(page.get_by_text("Suspend: done for 4 of 4.")).to_be_visible()
    assert [player.get("/me").status_code for player in players] == [403] * 3
