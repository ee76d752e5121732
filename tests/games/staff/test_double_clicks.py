"""A form that changes the session's key is sent twice, and the browser keeps only the second answer."""

import re
from functools import partial

import httpx
import pytest

from tests.games.staff.staff import GAMES, audit
from tests.support.oauth import hidden_fields
from tests.support.players import PASSWORD
from tests.support.races import at_once
from tests.support.totp import code_for

FACTOR, OWN_PASSWORD = "/admin/second_factor/", "/admin/password_change/"
NEW = "another long passphrase"


class Browser:
    def __init__(self, api, clicks="in turn"):
        self.http, self.clicks = (
            httpx.Client(base_url="http://testserver", transport=api.http._transport),
            clicks,
        )
        self.send(self.http.get("/admin/login/"), username="mod", password=PASSWORD)

    def send(self, page, **form):
        return self.http.post(page.url, data=hidden_fields(page) | form)

    def double_click(self, page, **form):
        request = partial(self.http.build_request, "POST", page.url, data=hidden_fields(page) | form)
        first, second = request(), request()
        if self.clicks == "at once":
            answers = at_once(partial(self.http.send, first), partial(self.http.send, second))
        else:
            answers = [
                self.http.send(first),
                self.http.send(request() if self.clicks == "slowly" else second),
            ]
        assert answers[0].text == answers[1].text
        self.http.cookies = {"csrftoken": self.http.cookies["csrftoken"]}
        self.http.cookies.extract_cookies(answers[1])
        return answers[1]

    def set_up(self, send):
        page = self.http.get(FACTOR)
        code = code_for(re.search(r'id="key"[^>]*>(\w+)', page.text)[1])
        return re.findall(r"<li><code>(\w+)", send(page, code=code).text)

    def is_in(self):
        return self.http.get(GAMES).status_code == 200


@pytest.fixture(params=["in turn", "at once", "slowly"])
def browser(request, api, mod):
    return Browser(api, request.param)


def test_setting_up_a_second_factor_shows_the_ten_codes(browser):
    assert (len(browser.set_up(browser.double_click)), browser.is_in(), len(audit())) == (10, True, 1)


def test_a_recovery_code_signs_in(api, browser):
    elsewhere = Browser(api)
    codes = elsewhere.set_up(elsewhere.send)
    assert (
        browser.double_click(browser.http.get(FACTOR), code=codes[0], next="").headers["Location"]
        == "/admin/"
    )
    assert (browser.is_in(), "9 recovery codes left" in browser.http.get(FACTOR).text) == (True, True)


def test_a_new_password_leaves_its_owner_signed_in(browser):
    form = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    assert (
        browser.double_click(browser.http.get(OWN_PASSWORD), **form).headers["Location"]
        == f"{OWN_PASSWORD}done/"
    )
    assert (browser.is_in(), len(audit())) == (True, 1)


def test_the_answer_goes_to_no_other_browser_and_no_other_form(api, mod):
    owner, other = Browser(api), Browser(api)
    code = owner.set_up(owner.send)[0]
    late = Browser(api)
    page, before = late.http.get(FACTOR), dict(late.http.cookies)
    assert late.send(page, code=code).status_code == 302
    assert other.send(page, code=code).status_code == 403
    other.http.cookies = before
    other.send(page, code="a guess")
    assert not other.is_in()
