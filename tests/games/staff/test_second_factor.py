import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from tests.games.staff.staff import GAMES, audit
from tests.support.players import PASSWORD, problem
from tests.support.totp import code_for

PAGE = "/admin/second_factor/"


def signed_in_at(page):
    client = Client()
    onward = {"/admin/login/": 302, "/oauth/sign-in": 303}[page]
    assert client.post(page, {"username": "mod", "password": PASSWORD}).status_code == onward
    return client


def lands_at(client, path=GAMES):
    return client.get(path, follow=True).request["PATH_INFO"]


def key_shown(client):
    return re.search(r'id="key"[^>]*>(\w+)', client.get(PAGE).text)[1]


def set_up(client):
    key = key_shown(client)
    return key, re.findall(r"<li><code>(\w+)", client.post(PAGE, {"code": code_for(key)}).text)


@pytest.mark.parametrize("sign_in", ["/admin/login/", "/oauth/sign-in"])
def test_once_it_is_set_up_no_sign_in_reaches_the_admin_without_a_code(mod, ada, sign_in):
    earlier = signed_in_at(sign_in)
    key, _ = set_up(mod.client)
    assert (lands_at(mod.client), audit()) == (GAMES, [("mod", "second_factor", "Their own.")])
    for client in (earlier, signed_in_at(sign_in)):
        assert lands_at(client) == lands_at(client, "/admin/password_change/") == PAGE
        assert client.post(
            f"/admin/accounts/account/{ada.account['id']}/suspend/", {"reason": "x"}
        ).url.startswith("/admin/login/")
        assert 'id="key"' not in client.get(PAGE).text
    code = code_for(key, 1)
    assert (
        client.post(f"{PAGE}?next={GAMES}", {"code": f"{code[:3]} {code[3:]}"}).url
        == lands_at(client)
        == GAMES
    )
    assert earlier.post(PAGE, {"code": code}).status_code == 422


def test_a_recovery_code_works_once_and_guesses_are_slowed(mod, settings):
    settings.OTP_TOTP_THROTTLE_FACTOR = 600
    key, codes = set_up(mod.client)
    first, second = signed_in_at("/admin/login/"), signed_in_at("/admin/login/")
    assert "wrong" in first.post(PAGE, {"code": code_for(key, 9)}).text
    assert "too soon" in first.post(PAGE, {"code": code_for(key, 1)}).text
    assert first.post(f"{PAGE}?next=https://elsewhere.example/", {"code": codes[0].upper()}).url == "/admin/"
    assert (len(codes), second.post(PAGE, {"code": codes[0]}).status_code) == (10, 422)


def test_a_wrong_code_sets_nothing_up_and_keeps_the_old_one(mod):
    key, _ = set_up(mod.client)
    assert mod.client.post(PAGE, {"code": code_for(key_shown(mod.client), 9)}).status_code == 422
    assert signed_in_at("/admin/login/").post(PAGE, {"code": code_for(key, 1)}).status_code == 302


def test_the_setting_requires_one_and_the_command_resets_it(mod, settings):
    settings.STAFF_SECOND_FACTOR = True
    rival = signed_in_at("/admin/login/")
    rivals_key = key_shown(rival)
    assert lands_at(mod.client) == PAGE
    assert set_up(mod.client)[0] != rivals_key
    assert rival.post(PAGE, {"code": code_for(rivals_key)}).status_code == 422
    rated = {"name": "Cup", "format": "swiss", "rated": True}
    assert problem(mod.player.post("/tournaments", rated)) == (403, "staff_only")

    call_command("reset_second_factor", " MOD ")
    assert (lands_at(mod.client), audit()[-1][:2]) == ("/admin/login/", (None, "reset_factor"))
    assert key_shown(signed_in_at("/admin/login/"))
    for name in ("mod", "nobody"):
        with pytest.raises(CommandError):
            call_command("reset_second_factor", name)
