from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Token
from tests.support.players import PASSWORD, errors, ok, problem

LOGIN = {"username": "ada", "password": PASSWORD}


def test_a_token_has_every_scope_and_no_expiry_by_default(api, ada):
    token = ok(api.post("/tokens", LOGIN), 201)
    assert (token["scopes"], token["expires_at"]) == (["read", "play", "account"], None)


@pytest.mark.parametrize("login", [{**LOGIN, "password": "wrong"}, {**LOGIN, "username": "nobody"}])
def test_a_wrong_name_or_password_gets_the_same_answer(api, ada, login):
    assert problem(api.post("/tokens", login)) == (401, "invalid_credentials")


@pytest.mark.parametrize(
    ("scope", "allowed"),
    [("read", {"me", "read"}), ("Play", {"me", "read", "play"}), ("account", {"me", "account"})],
)
def test_what_each_scope_allows(ada, scope, allowed):
    limited = ada.with_token(scopes=[scope])
    tried = {
        "me": limited.get("/me"),
        "read": limited.get("/me/games"),
        "play": limited.post("/games"),
        "account": limited.get("/tokens"),
    }
    assert {name for name, response in tried.items() if response.is_success} == allowed
    assert {problem(response) for response in tried.values() if response.is_error} == {(403, "missing_scope")}


def test_a_token_that_may_not_read_is_not_shown_a_spectators_view(ada):
    assert problem(ada.with_token(scopes=["account"]).get(f"/games/{ada.create()}")) == (403, "missing_scope")


def test_the_list_shows_no_secret_and_marks_the_current_token(ada):
    ada.with_token(name="<b>laptop</b>")
    response = ada.get("/tokens")
    assert [(token["name"], token["current"]) for token in ok(response)["results"]] == [
        ("<b>laptop</b>", False),
        ("", True),
    ]
    assert "sb_" not in response.text


def test_any_token_can_sign_out_but_revoking_others_needs_the_account_scope(ada, bob):
    reader = ada.with_token(scopes=["read"])
    first = ok(ada.get("/tokens"))["results"][-1]["id"]
    assert problem(reader.delete(f"/tokens/{first}")) == (403, "missing_scope")
    assert problem(bob.delete(f"/tokens/{first}")) == (404, "not_found")
    ok(reader.delete("/tokens/current"), 204)
    assert problem(reader.get("/me"))[0] == 401
    ok(ada.with_token().delete(f"/tokens/{first}"), 204)
    assert problem(ada.get("/me"))[0] == 401


def test_a_token_stops_working_when_it_expires(ada):
    brief = ada.with_token(name="brief", expires_at="2999-01-01T02:00:00+02:00")
    assert ok(brief.get("/tokens"))["results"][0]["expires_at"] == "2999-01-01T00:00:00.000Z"
    Token.objects.filter(name="brief").update(expires_at=timezone.now() - timedelta(seconds=1))
    assert problem(brief.get("/me")) == (401, "not_authenticated")
    assert len(ok(ada.get("/tokens"))["results"]) == 1


@pytest.mark.parametrize(
    "asked",
    [
        {"scopes": []},
        {"scopes": "read"},
        {"scopes": ["admin"]},
        {"expires_at": "2001-01-01T00:00:00Z"},
        {"expires_at": "9999-12-31T23:59:59-12:00"},
        {"expires_at": 5},
        {"name": "a\0b"},
    ],
)
def test_a_bad_request_makes_no_token(api, ada, asked):
    [(field, _)] = errors(api.post("/tokens", {**LOGIN, **asked}))
    assert field.startswith(*asked)
    assert Token.objects.count() == 1


def test_a_new_password_revokes_every_other_token(api, ada):
    other, new = ada.with_token(), "something else"
    assert problem(ada.put("/me/password", {"current_password": "wrong", "password": new}))[0] == 401
    ok(other.get("/me"))
    ok(ada.put("/me/password", {"current_password": PASSWORD, "password": new}), 204)
    ok(ada.get("/me"))
    assert problem(other.get("/me"))[0] == problem(api.post("/tokens", LOGIN))[0] == 401
    ok(api.post("/tokens", {**LOGIN, "password": new}), 201)


def test_a_guest_has_no_password_to_change(api):
    response = api.guest().put("/me/password", {"current_password": "x", "password": PASSWORD})
    assert problem(response) == (403, "account_required")
