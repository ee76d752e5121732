"""The admin in Chromium, on a phone and under a double click."""

import pytest
from playwright.sync_api import expect

from tests.games.staff.staff import Staff
from tests.support.admin import look, sign_in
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
