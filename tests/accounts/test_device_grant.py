"""Signing in from a terminal or a console (RFC 8628)."""

import re
from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F
from oauth2_provider.models import Application, DeviceGrant

from accounts import actions
from accounts.models import Token, TurnedOffApp
from core.rate_limits import LIMITS
from tests.games.staff.staff import AUDIT, Staff, text_of
from tests.support import tasks
from tests.support.oauth import APP, DEVICE_GRANT, Flow, answer_device, hidden_fields, refusal, sign_in
from tests.support.players import PASSWORD, Player, errors, ok, problem
from tests.support.races import at_once

START = "/oauth/device-authorization"


class Device:
    def __init__(self, http, client_id, **asked):
        self.http, self.client_id = http, client_id
        self.codes = ok(http.post(START, data={"client_id": client_id, **asked}))
        self.page = self.codes["verification_uri_complete"]

    def poll(self, **changes):
        form = {
            "grant_type": DEVICE_GRANT,
            "client_id": self.client_id,
            "device_code": self.codes["device_code"],
        }
        return self.http.post("/oauth/token", data=form | changes)

    def allow(self):
        return answer_device(self.http, self.page, allow="true")


@pytest.fixture
def device(api, ada, bob):
    """It runs an app of Bob's. Ada is signed in in her browser."""
    app = ok(bob.post("/apps", {"name": "<i>Sonar</i>", "device_grant": True}), 201)
    sign_in(api.http, "ada")
    return Device(api.http, app["client_id"], scope="play")


def let_pass(**span):
    earlier = {name: F(name) - timedelta(**span) for name in ("last_checked", "expires")}
    DeviceGrant.objects.update(**earlier)


def test_a_code_typed_any_way_gives_one_token_of_the_scope_that_was_shown(api, ada, device):
    metadata = ok(api.http.get("/.well-known/oauth-authorization-server"))
    assert metadata["device_authorization_endpoint"] == f"http://testserver{START}"
    code = device.codes["user_code"]
    assert re.fullmatch("[B-Z]{4}-[B-Z]{4}", code)
    assert (device.codes["verification_uri"], device.codes["expires_in"]) == ("http://testserver/device", 600)
    assert refusal(device.poll()) == (400, "authorization_pending")

    typed = f"/device?user_code= {code.lower().replace('-', ' ')} "
    page = api.http.get(typed).text
    assert all(words in page for words in (code, "&lt;i&gt;Sonar", "<b>bob</b>", "play as you"))
    assert "Go back to your device" in answer_device(api.http, typed, allow="true").text

    granted = ok(device.poll(scope="account"))
    assert (granted["scope"], "refresh_token" in granted) == ("play", False)
    app = Player(api.http, granted["access_token"])
    assert app.look(app.create())["players"][0]["username"] == "ada"
    assert problem(app.get("/tokens")) == (403, "missing_scope")
    assert ok(ada.get("/tokens"))["results"][0]["app"] == device.client_id
    assert refusal(device.poll()) == (400, "invalid_grant")


def test_polling_too_soon_lengthens_the_interval(device):
    said = []
    for seconds in (0, 5, 3, 8, 15):
        let_pass(seconds=seconds)
        said.append(refusal(device.poll())[1])
    assert said == ["authorization_pending"] * 2 + ["slow_down"] * 2 + ["authorization_pending"]


def test_the_first_answer_stands(api, device):
    form = hidden_fields(api.http.get(device.page))
    for _ in range(2):
        assert api.http.post(device.page, data=form).headers["Location"] == "/device/refused"
    assert api.http.post(device.page, data=form | {"allow": "true"}).status_code == 400
    assert refusal(device.poll()) == (400, "access_denied")


def test_nobody_can_take_over_a_code_that_has_been_allowed(api, device):
    device.allow()
    sign_in(api.http, "bob")
    form = hidden_fields(api.http.get("/device"))
    assert api.http.post(device.page, data=form | {"allow": "true"}).status_code == 400
    assert ok(Player(api.http, ok(device.poll())["access_token"]).get("/me"))["username"] == "ada"


def test_it_takes_a_signed_in_person_and_their_own_form(api, device):
    assert api.http.post(device.page, data={"allow": "true"}).status_code == 403
    api.http.cookies.clear()
    assert api.http.get(device.page).headers["Location"].startswith("/oauth/sign-in?next=/device")
    assert refusal(device.poll()) == (400, "authorization_pending")


@pytest.mark.parametrize("allowed", [False, True])
def test_codes_expire_and_are_then_cleared(api, device, allowed):
    if allowed:
        device.allow()
    let_pass(minutes=10)
    tasks.clear_old_rows()
    assert "out of date" in api.http.get(device.page).text
    assert refusal(device.poll()) == (400, "expired_token")
    let_pass(hours=1)
    tasks.clear_old_rows()
    assert not DeviceGrant.objects.exists()


def test_of_polls_that_race_one_gets_the_token(device):
    device.allow()
    assert sorted(each.status_code for each in at_once(*[device.poll] * 4)) == [200, 400, 400, 400]
    assert Token.objects.exclude(app=None).count() == 1


def test_a_new_password_withdraws_a_code_that_was_allowed(ada, device):
    device.allow()
    ok(ada.put("/me/password", {"current_password": PASSWORD, "password": "another passphrase"}))
    assert refusal(device.poll()) == (400, "invalid_grant")


def test_a_code_is_not_used_up_by_a_refusal_at_the_cap_on_tokens(device, monkeypatch):
    device.allow()
    with monkeypatch.context() as patch:
        patch.setattr(actions, "MAX_TOKENS", 1)
        assert refusal(device.poll()) == (400, "invalid_grant")
    ok(device.poll())


def test_an_app_that_is_turned_off_gets_no_code_answer_or_token(api, device):
    device.allow()
    waiting = Device(api.http, device.client_id)
    TurnedOffApp.objects.create(app=Application.objects.get())
    assert api.http.post(START, data={"client_id": device.client_id}).status_code == 400
    assert api.http.get(waiting.page).status_code == 400
    assert refusal(device.poll()) == (400, "invalid_grant")


def test_bad_requests_are_refused_and_store_nothing(api, bob, device):
    start, web_app = partial(api.http.post, START), ok(bob.post("/apps", APP))["client_id"]
    other = Device(api.http, "seabattle-play")
    device.allow()
    for response, error in [
        (start(data={"client_id": web_app}), "unauthorized_client"),
        (start(data={"client_id": "nobody"}), "invalid_client"),
        (start(data={"client_id": "\0"}), "invalid_request"),
        (start(data={"client_id": device.client_id, "scope": "account"}), "invalid_scope"),
        (start(data={"client_id": [device.client_id] * 2}), "invalid_request"),
        (start(json={"client_id": device.client_id}), "invalid_request"),
        (device.poll(device_code=""), "invalid_request"),
        (device.poll(device_code="\0"), "invalid_request"),
        (device.poll(device_code=device.codes["user_code"]), "invalid_grant"),
        (device.poll(client_id=other.client_id), "invalid_grant"),
        (device.poll(client_id=web_app), "unauthorized_client"),
    ]:
        assert response.json()["error"] == error, response.request.content
    assert (DeviceGrant.objects.count(), Token.objects.exclude(app=None).count()) == (2, 0)
    assert api.http.get("/device?user_code=%00%ff").status_code == 400


def test_an_app_needs_a_redirect_or_the_device_grant_and_may_have_both(api, bob, device):
    assert errors(bob.post("/apps", {"name": "Sonar"})) == [("redirect_uris", "required")]
    assert Flow(api, device.client_id).ask(redirect_uri=None).status_code == 400
    both = ok(bob.post("/apps", {**APP, "device_grant": True}))
    ok(Flow(api, both["client_id"]).player().get("/me"))
    second = Device(api.http, both["client_id"])
    second.allow()
    assert (both["device_grant"], ok(second.poll())["scope"]) == (True, "read")


@pytest.mark.parametrize("limit", ["user_codes", "user_codes_from_address"])
def test_guessing_is_limited_and_a_right_code_does_not_clear_the_count(api, device, monkeypatch, limit):
    monkeypatch.setitem(LIMITS, limit, LIMITS[limit]._replace(most=3))
    wrong = "/device?user_code=BBBB-BBBB"
    answers = [api.http.get(page).status_code for page in (wrong, device.page, wrong, device.page)]
    assert answers == [400, 200, 400, 429]
    form = hidden_fields(api.http.get("/device"))
    assert api.http.post(device.page, data=form | {"allow": "true"}).status_code == 429


def test_staff_see_the_terminal_client_and_can_turn_it_off(api, eve, device):
    terminal = Device(api.http, "seabattle-play")
    assert "own terminal client" in api.http.get(terminal.page).text
    terminal.allow()
    player = Player(api.http, ok(terminal.poll())["access_token"])
    staff, apps = Staff(eve, "Moderator"), "/admin/oauth2_provider/application/"
    [app] = staff.found(apps, q="seabattle-play")
    shown = text_of(staff.page(f"{apps}{app}/"), "app")
    assert re.search("Developer Sea Battle itself Standing on .* code yes", shown)
    staff.client.post(f"{apps}{app}/turn_off/", {"reason": "People are being tricked"})
    assert problem(player.get("/me")) == (401, "not_authenticated")
    assert "stopped this app" in api.http.post(START, data={"client_id": "seabattle-play"}).text
    assert "People are being tricked" in staff.page(AUDIT)


def test_a_page_on_any_origin_can_get_codes(api):
    reply = api.http.post(START, data={"client_id": "seabattle-play"}, headers={"Origin": "null"})
    assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")
