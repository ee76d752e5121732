"""A username is trimmed wherever one is typed."""

from io import StringIO
from unittest.mock import Mock
from urllib.parse import quote

import pytest
from django.core.management import call_command
from django.test import Client

from accounts.models import Account
from tests.games.staff.staff import ACCOUNTS, GAMES, Staff
from tests.support.players import PASSWORD, ok, problem

as_typed = pytest.mark.parametrize("typed", ["ada ", " ada", "\tada\r\n", "ada\N{NO-BREAK SPACE}"])


@as_typed
def test_in_the_api(api, bob, typed):
    assert api.account(typed).username == "ada"
    login = {"username": typed, "password": PASSWORD}
    assert problem(api.post("/accounts", login)) == (409, "username_taken")
    ok(api.post("/tokens", login), 201)
    assert bob.look(bob.create(invite=typed))["invite"] == "ada"
    # Django's client, since httpx's WSGI transport mangles a path that is not ASCII.
    profile = f"/api/v1/players/{quote(typed)}"
    assert Client().get(profile).json()["username"] == "ada"
    for route in ("games", "ratings"):
        assert Client().get(f"{profile}/{route}").status_code == 200


@as_typed
def test_in_the_sign_in_pages_and_the_admins_searches(ada, typed):
    staff, game = Staff(ada, superuser=True), ada.create()
    for page in ("/admin/login/", "/oauth/sign-in"):
        browser = Client()
        browser.post(page, {"username": typed, "password": PASSWORD})
        assert browser.session["_auth_user_id"] == ada.account["id"]
    assert staff.found(ACCOUNTS, q=typed) == [ada.account["id"]]
    assert staff.found(GAMES, q=typed) == [game]


@pytest.mark.parametrize("way", ["option", "environment", "prompt"])
def test_in_createsuperuser(database, monkeypatch, way):
    arguments = {"option": ["--noinput", "--username", " ada "], "environment": ["--noinput"], "prompt": []}
    monkeypatch.setenv("DJANGO_SUPERUSER_USERNAME", "ada\r" if way == "environment" else "other")
    monkeypatch.setattr("builtins.input", Mock(side_effect=["a b", "ada "]))
    monkeypatch.setattr("getpass.getpass", lambda *prompt: PASSWORD)
    terminal = Mock(isatty=lambda: True)
    call_command("createsuperuser", *arguments[way], stdin=terminal, stdout=StringIO(), stderr=StringIO())
    assert Account.objects.named("ada").username == "ada"
