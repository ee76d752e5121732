import re
from functools import partial
from html import unescape

import pytest
from django.utils import timezone
from oauth2_provider.models import Grant

from accounts import actions
from accounts.models import Token
from accounts.oauth import apps
from core.rate_limits import LIMITS
from tests.support.oauth import APP, DEVICE_GRANT, Flow, hidden_fields, refusal
from tests.support.players import PASSWORD, Player, errors, ok, problem
from tests.support.races import at_once


@pytest.fixture
def flow(api, ada, bob):
    return Flow(api, ok(bob.post("/apps", APP), 201)["client_id"])


def test_a_grant_is_an_ordinary_token_listed_and_revoked_with_the_rest(flow, ada):
    assert "&lt;i&gt;Periscope" in flow.ask().text
    granted = ok(flow.exchange(flow.code()))
    assert (set(granted), granted["scope"]) == ({"access_token", "expires_in", "token_type", "scope"}, "play")
    app = Player(flow.http, granted["access_token"])
    assert ada.look(app.create())["you"] == 0
    listed = ok(ada.get("/tokens"))["results"][0]
    assert (listed["name"], listed["app"], listed["scopes"]) == (APP["name"], flow.client_id, ["play"])
    ok(ada.delete(f"/tokens/{listed['id']}"))
    assert problem(app.get("/me")) == (401, "not_authenticated")


def test_a_wrong_verifier_redirect_or_app_gets_no_token(flow, eve):
    other_app = ok(eve.post("/apps", APP))["client_id"]
    for wrong in (
        {"code_verifier": "w" * 50},
        {"code_verifier": ""},
        {"redirect_uri": "https://app.example/back"},
        {"client_id": other_app},
    ):
        assert flow.exchange(flow.code(), **wrong).status_code == 400
    assert not Token.objects.exclude(app=None).exists()


def test_a_code_works_once_and_not_for_long(flow):
    code = flow.code()
    assert sorted(reply.status_code for reply in at_once(*[partial(flow.exchange, code)] * 4)) == [
        200,
        400,
        400,
        400,
    ]
    assert refusal(flow.exchange(code)) == (400, "invalid_grant")
    code = flow.code()
    Grant.objects.update(expires=timezone.now())
    assert refusal(flow.exchange(code)) == (400, "invalid_grant")
    assert not Token.objects.exclude(app=None).exists()


@pytest.mark.parametrize(
    "foreign",
    [
        "https://evil.example/back",
        "https://app.example/back/more",
        "https://app.example/back?to=evil",
        "https://app.example:444/back",
        "http://127.0.0.1:5555/other",
    ],
)
def test_a_foreign_redirect_is_refused_on_the_page(flow, foreign):
    page = flow.ask(redirect_uri=foreign)
    assert (page.status_code, "cannot be used" in page.text) == (400, True)


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"scope": "account"}, "invalid_scope"),
        ({"code_challenge": None, "code_challenge_method": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
    ],
)
def test_only_the_code_flow_with_s256_and_our_two_scopes_is_offered(flow, changes, error):
    answer = flow.answer(flow.ask(**changes), allow="true")
    assert (answer.get("error"), "code" in answer) == (error, False)


def test_a_token_has_only_the_scope_that_was_allowed(flow):
    reader = flow.player(scope=None)
    ok(reader.get("/me/games"))
    assert problem(reader.post("/games")) == problem(flow.player().get("/tokens")) == (403, "missing_scope")


def test_cancelling_gives_the_app_nothing(flow):
    assert flow.answer(flow.ask())["error"] == "access_denied"
    assert not Grant.objects.exists()


@pytest.mark.parametrize("grant", ["password", "client_credentials", "refresh_token"])
def test_no_other_grant_gives_a_token(flow, grant):
    response = flow.exchange("x", grant_type=grant, username="ada", password=PASSWORD, refresh_token="x")
    assert refusal(response) == (400, "unsupported_grant_type")


@pytest.mark.parametrize(
    ("odd", "as_client_id", "as_code"),
    [
        ("\0", (400, "invalid_request"), (400, "invalid_request")),
        ("x" * 3000, (401, "invalid_client"), (400, "invalid_grant")),
        ("é%zz", (401, "invalid_client"), (400, "invalid_grant")),
    ],
    ids=["NUL", "long", "badly encoded"],
)
def test_each_odd_parameter_has_its_own_answer(flow, odd, as_client_id, as_code):
    for name in ("client_id", "redirect_uri"):
        page = flow.ask(**{name: odd})
        assert (page.status_code, "This request cannot be used" in page.text) == (400, True)
    for name, error in {"scope": "invalid_scope", "code_challenge": "invalid_request"}.items():
        assert flow.answer(flow.ask(**{name: odd}))["error"] == error
    assert flow.answer(flow.ask(state=odd), allow="true")["state"] == odd
    for ignored in ("resource", "prompt"):
        ok(flow.exchange(flow.code(**{ignored: odd})), 200)
    for name, expected in {
        "client_id": as_client_id,
        "redirect_uri": (400, "invalid_grant"),
        "code_verifier": (400, "invalid_request"),
        "grant_type": (400, "unsupported_grant_type"),
    }.items():
        assert refusal(flow.exchange(flow.code(), **{name: odd})) == expected
    assert refusal(flow.exchange(odd)) == as_code


def test_an_app_can_give_its_token_back_and_loses_all_when_it_is_deleted(flow, ada, bob):
    first, second = flow.player(), flow.player()
    assert [flow.revoke(each.token).status_code for each in (first, ada)] == [200, 400]
    assert [each.get("/me").status_code for each in (first, second, ada)] == [401, 200, 200]
    assert problem(ada.delete(f"/apps/{flow.client_id}")) == (404, "not_found")
    assert [app["id"] for app in ok(bob.get("/apps"))["results"]] == [flow.client_id]
    ok(bob.delete(f"/apps/{flow.client_id}"), 204)
    assert second.get("/me").status_code == 401


def test_a_new_password_ends_grants_codes_and_the_sign_in(flow, ada):
    app, code = flow.player(), flow.code()
    ok(ada.put("/me/password", {"current_password": PASSWORD, "password": "another passphrase"}))
    assert (app.get("/me").status_code, flow.exchange(code).status_code) == (401, 400)
    assert flow.ask().headers["Location"].startswith("/oauth/sign-in")


@pytest.mark.parametrize(
    "uri",
    [
        "http://app.example/",
        "org.example.app://",
        "javascript:alert(1)",
        "https://a.example/#x",
        "https://a.example/ b",
        "https://*.example/",
        "https://",
        "https://a@b.example/",
        "http://[::1",
        "https://a.example:x/",
        "javascript:/*.*/alert(1)",
        "javascript://a.b/%0Aalert(1)",
        "data:/text.html",
        "file:///etc/a.b",
        "intent://a.b/",
        "view-source:https://a.example/",
        "periscope://callback",
        "app.example:8000/callback",
        "org.example.app:/callback#x",
    ],
)
def test_an_unsafe_redirect_cannot_be_registered(ada, uri):
    assert errors(ada.post("/apps", {**APP, "redirect_uris": [uri]})) == [
        ("redirect_uris[0]", "unsafe_redirect")
    ]


@pytest.mark.parametrize("uri", ["org.example.app:/callback", "org.example.app://signed-in/here?a=1"])
def test_a_phone_app_is_answered_at_a_scheme_of_its_own(api, ada, bob, uri):
    flow = Flow(api, ok(bob.post("/apps", {**APP, "redirect_uris": [uri]}))["client_id"])
    page = flow.ask(redirect_uri=uri)
    allowed, cancelled = (
        api.http.post(page.url, data={**hidden_fields(page), **form}) for form in ({"allow": "true"}, {})
    )
    for answer, words in ((allowed, "code="), (cancelled, "error=access_denied")):
        assert re.match(rf"{re.escape(uri)}[?&]{words}", answer.headers["Location"])
    code = flow.answer(allowed)["code"]
    app = Player(api.http, ok(flow.exchange(code, redirect_uri=uri))["access_token"])
    assert ok(app.get("/me"))["username"] == "ada"
    for other in (uri.replace(".app", ".thief"), uri + "x"):
        assert flow.ask(redirect_uri=other).status_code == 400


def test_apps_are_for_accounts_and_are_capped(api, ada, monkeypatch):
    monkeypatch.setattr(apps, "MAX_APPS", 1)
    assert problem(api.guest().post("/apps", APP)) == (403, "account_required")
    ok(ada.post("/apps", APP), 201)
    assert problem(ada.post("/apps", APP)) == (409, "too_many_apps")


def test_the_metadata_and_the_token_endpoint_are_open_to_any_origin(api):
    origin = {"Origin": "https://app.example"}
    metadata = ok(api.http.get("/.well-known/oauth-authorization-server"))
    assert (metadata["issuer"], metadata["scopes_supported"]) == ("http://testserver", ["play", "read"])
    assert (metadata["grant_types_supported"], metadata["code_challenge_methods_supported"]) == (
        ["authorization_code", DEVICE_GRANT],
        ["S256"],
    )
    assert (
        api.http.post(metadata["token_endpoint"], headers=origin).headers["Access-Control-Allow-Origin"]
        == "*"
    )
    assert (
        "Access-Control-Allow-Origin"
        not in api.http.get(metadata["authorization_endpoint"], headers=origin).headers
    )


def test_at_the_cap_an_apps_new_token_replaces_its_oldest(flow, monkeypatch):
    monkeypatch.setattr(actions, "MAX_TOKENS", 2)
    assert [each.get("/me").status_code for each in (flow.player(), flow.player())] == [401, 200]


def test_a_library_can_read_a_429_from_the_token_endpoint(flow, monkeypatch):
    monkeypatch.setitem(LIMITS, "anonymous_requests", LIMITS["anonymous_requests"]._replace(most=1))
    _, refused = (flow.exchange("x") for _ in range(2))
    assert (refusal(refused), refused.json()["limit"]) == (
        (429, "temporarily_unavailable"),
        "anonymous_requests",
    )


def test_two_tabs_that_both_sign_in_both_come_to_the_consent_page(api, flow):
    api.http.cookies.clear()
    first, second, third = (api.http.get(flow.ask(state=tab).headers["Location"]) for tab in "abc")

    def send(page, **form):
        return api.http.post(page.url, data={**hidden_fields(page), **form}, follow_redirects=True)

    consents = [send(tab, username="ada", password=PASSWORD) for tab in (first, second)]
    assert [(page.url.path, page.url.params.get("state"), page.status_code) for page in consents] == [
        ("/oauth/authorize", "a", 200),
        ("/oauth/authorize", "b", 200),
    ]

    # Another name is not taken for the one who is signed in.
    stale = send(third, username="bob", password=PASSWORD)
    assert (stale.status_code, "out of date" in stale.text) == (403, True)
    again = api.http.get(unescape(re.search(r'<a href="(.*?)"', stale.text)[1]))
    assert "Signed in as <b>bob</b>" in send(again, username="bob", password=PASSWORD).text

    # What Ada was asked is not allowed in Bob's name: he is asked.
    asked_again = send(consents[0], allow="true")
    assert (asked_again.url, "<b>bob</b>. <button" in asked_again.text) == (consents[0].url, True)
    assert not Grant.objects.exists()
