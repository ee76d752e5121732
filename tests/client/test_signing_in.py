"""Signing in with no password, and on a site that is closed to visitors."""

from itertools import pairwise

import httpx
import pytest
from seabattle_client import _device, errors

from accounts.models import Token
from accounts.oauth import devices
from games.staff.actions.site import change_site, make_invite
from tests.client.gateway import answer, refuse
from tests.support.oauth import answer_device, sign_in
from tests.support.players import PASSWORD


@pytest.fixture
def in_a_browser(web, monkeypatch):
    monkeypatch.setattr(devices, "POLL_SECONDS", 1)

    def visit(username, address, **form):
        with httpx.Client(base_url=web.url, verify=False) as browser:
            sign_in(browser, username)
            answer_device(browser, address, **form)

    return visit


class Clock:
    """Time that passes only by sleeping."""

    def __init__(self):
        self.moments = [0]

    def sleep(self, seconds):
        self.moments.append(self.moments[-1] + seconds)

    def monotonic(self):
        return self.moments[-1]


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(_device, "time", clock := Clock())
    return clock


def test_the_terminal_keeps_a_token_only_from_the_account_that_was_named(web, play, in_a_browser):
    web.api.account("ada"), web.api.account("bob")

    def allowed_by(username):
        terminal = play(web.url, "--user", "Ada", "--next")
        terminal.answer("Password", "")
        terminal.expect(r"Open (\S+)\r")
        in_a_browser(username, terminal.match[1], allow="true")
        return terminal.ends()

    status, shown = allowed_by("bob")
    assert (status, "signed in as bob, and not as Ada" in shown) == (1, True)
    status, shown = allowed_by("ada")
    assert (status, "Signed in as ada" in shown, "No slow game" in shown) == (0, True, True)
    granted = Token.objects.exclude(app=None).values_list("account__username", "name", "scopes")
    assert list(granted) == [("ada", "seabattle-play", ["play"])]
    assert play(web.url, "--user", "ada", "--next").ends()[0] == 0


def test_polling_slows_down_when_told_sits_out_an_outage_and_stops_at_a_refusal(
    web, gateway, connect, in_a_browser, clock
):
    web.api.account("ada")
    pending, slow_down = (answer(400, {"error": error}) for error in ("authorization_pending", "slow_down"))
    gateway.on("/oauth/token", pending, slow_down, refuse(503, "unavailable", Retry_After=30), pending)
    client = connect()
    with pytest.raises(errors.SignInRefused, match="refused in the browser") as refusal:
        client.sign_in_by_code(
            "seabattle-play", lambda code: in_a_browser("ada", f"/device?user_code={code.user_code}")
        )
    assert (refusal.value.error, client.token) == ("access_denied", None)
    assert [later - earlier for earlier, later in pairwise(clock.moments)] == [1, 1, 6, 30, 6]


def test_a_code_that_nobody_confirms_runs_out_and_an_unknown_app_is_named(connect, clock):
    with pytest.raises(errors.SignInRefused, match="not confirmed in time"):
        connect().sign_in_by_code("seabattle-play", lambda code: None)
    assert 500 < clock.monotonic() < 600
    with pytest.raises(errors.SignInRefused, match="no app with that client_id"):
        connect().sign_in_by_code("nobody", lambda code: None)


def test_members_and_the_invited_get_into_a_site_that_is_closed_to_visitors(web, connect, play):
    web.api.account("ada")
    change_site(None, 1, "A school's", sign_ups="invite", guests="off")
    code = make_invite(None, 1, "For one", 1).code
    for username in ("ada", "bob", "bob"):
        assert connect().sign_in_or_up(username, PASSWORD, invite_code=code).username == username
    with pytest.raises(errors.InvalidCredentials):
        connect().sign_in_or_up("eve", PASSWORD)
    terminal = play(web.url, "--user", "ada", "--invite", code, "--next")
    terminal.answer("Sign up with that invite", "n")
    terminal.answer("Password", PASSWORD)
    assert terminal.ends()[0] == 0
