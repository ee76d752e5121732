from datetime import timedelta

from django.contrib.auth.models import Group

from accounts import first_password
from tests.games.staff.staff import ACCOUNTS, deeds, text_of
from tests.support.players import PASSWORD, Player, ok, problem


def use(api, link, password=PASSWORD):
    return api.post("/password-resets/confirm", {"token": link.rpartition("token=")[2], "password": password})


def sign_in(api, username, password=PASSWORD):
    return api.post("/tokens", {"username": username, "password": password})


def test_the_link_sets_the_password_once_though_sign_ups_are_closed(api, root, script):
    ok(root.script().patch("/site", {"reason": "A league", "sign_ups": "closed"}))
    link = ok(script.do("/accounts", username="hal", kind="bot"), 201)["password_link"]
    assert problem(sign_in(api, "hal")) == (401, "invalid_credentials")
    assert problem(use(api, link, "12345678")) == (422, "invalid")
    assert problem(use(api, link[:-1])) == (410, "link_expired")
    assert ok(use(api, link))["username"] == "hal"
    assert ok(Player(api.http, ok(sign_in(api, "hal"))["token"]).get("/me"))["kind"] == "bot"
    assert problem(use(api, link, "another long phrase")) == (410, "link_expired")
    assert problem(script.do("/accounts/hal/password_link")) == (409, "wrong_phase")


def test_a_link_ends_when_it_is_replaced_or_too_old(api, mod, script, monkeypatch):
    page = mod.client.post(f"{ACCOUNTS}add_account/", {"reason": "Asked", "username": "anne"}).text
    [first] = [word for word in text_of(page).split() if "token=" in word]
    second = ok(script.do("/accounts/anne/password_link"))["password_link"]
    assert problem(use(api, first)) == (410, "link_expired")
    with monkeypatch.context() as patched:
        patched.setattr(first_password, "LASTS", timedelta(seconds=-1))
        assert problem(use(api, second)) == (410, "link_expired")
    ok(use(api, second))


def test_a_repeat_gives_a_link_only_until_one_is_used(api, script):
    ok(script.do("/accounts", "a key", username="anne"))
    ok(use(api, ok(script.do("/accounts", "a key", username="anne"))["password_link"]))
    assert ok(script.do("/accounts", "a key", username="anne"))["password_link"] is None


def test_a_name_that_is_taken_or_unfit_is_refused(script, ada):
    assert problem(script.do("/accounts", username="ADA")) == (409, "username_taken")
    for username in ("admin", "a b", ""):
        assert problem(script.do("/accounts", username=username)) == (422, "invalid")
    assert problem(script.do("/accounts/ada/password_link")) == (409, "wrong_phase")
    assert deeds() == []


def test_whoever_holds_the_link_cannot_come_by_a_role(api, root, script):
    added = ok(script.do("/accounts", username="anne"))
    anne, roles = Player(api.http, account=added["account"]), [Group.objects.first().id]
    assert "must set a password first" in root.do("set_roles", anne, roles=roles).text
    ok(use(api, added["password_link"]))
    root.did("set_roles", anne, roles=roles)
