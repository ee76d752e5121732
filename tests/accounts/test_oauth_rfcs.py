"""What RFCs 6749, 7009, 7636, 8414, 9207 and 9700 require, beyond the flow in test_oauth.py."""

import re

import httpx
import pytest
from django.core.wsgi import get_wsgi_application

from accounts.models import Token
from tests.support.oauth import APP, CHALLENGE, REDIRECT, VERIFIER, Flow, challenge_of, hidden_fields, refusal
from tests.support.players import PASSWORD, Player, ok

ISSUER = "http://testserver"


@pytest.fixture
def flow(api, ada, bob):
    return Flow(api, ok(bob.post("/apps", APP), 201)["client_id"])


@pytest.fixture
def simple_flow(api, ada, bob):
    """Its app has one redirect, which may therefore be left out."""
    return Flow(api, ok(bob.post("/apps", {**APP, "redirect_uris": [REDIRECT]}), 201)["client_id"])


def sent_back(page):
    return httpx.URL(page.headers["Location"]).params


def test_no_parameter_may_come_twice(flow):
    for name in ("client_id", "redirect_uri"):
        twice = flow.ask(**{name: [flow.ask().url.params[name]] * 2})
        assert (twice.status_code, "Location" in twice.headers) == (400, False)
    for name, value in (("code_challenge", CHALLENGE), ("code_challenge_method", "S256")):
        assert sent_back(flow.ask(**{name: [value] * 2}))["error"] == "invalid_request"
    code = flow.code()
    for name, value in (
        ("code_verifier", VERIFIER),
        ("client_id", flow.client_id),
        ("redirect_uri", REDIRECT),
    ):
        assert refusal(flow.exchange(code, **{name: [value] * 2})) == (400, "invalid_request")
    assert refusal(flow.exchange([code] * 2)) == refusal(flow.revoke(["a", "b"])) == (400, "invalid_request")
    ok(flow.exchange(code))


def test_an_empty_parameter_counts_as_left_out(simple_flow):
    answer = simple_flow.answer(simple_flow.ask(scope="", state="", redirect_uri=""), allow="true")
    assert "state" not in answer
    assert ok(simple_flow.exchange(answer["code"], redirect_uri="", client_secret=""))["scope"] == "read"


@pytest.mark.parametrize(
    "name", ["colour", "resource", "claims", "nonce", "prompt", "scopes", "user", "client"]
)
def test_an_unknown_parameter_is_ignored(flow, name):
    unknown = {name: ["x" * 300, "create"]}
    assert ok(flow.exchange(flow.code(**unknown), **unknown))["scope"] == "play"


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"response_type": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"response_type": "code token"}, "unsupported_response_type"),
        ({"response_type": "none"}, "unsupported_response_type"),
        ({"scope": "play account"}, "invalid_scope"),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": ""}, "invalid_request"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"code_challenge": CHALLENGE + "="}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": "S512"}, "invalid_request"),
    ],
)
def test_a_bad_request_goes_back_with_its_state_and_issuer_before_the_user_is_asked(flow, changes, error):
    answer = sent_back(flow.ask(**changes))
    assert (answer["error"], answer["state"], answer["iss"]) == (error, "s", ISSUER)
    assert re.fullmatch(r"[ !#-\[\]-~]*", answer.get("error_description", ""))


@pytest.mark.parametrize("form", [{"allow": "true"}, {}])
def test_the_answer_keeps_the_state_and_the_redirects_own_query(api, ada, bob, form):
    redirect, state = "https://app.example/back?tenant=7", " a&b=c+%20 "
    flow = Flow(api, ok(bob.post("/apps", {**APP, "redirect_uris": [redirect]}))["client_id"])
    answer = flow.answer(flow.ask(redirect_uri=redirect, state=state), **form)
    assert (answer["tenant"], answer["state"], answer.get_list("iss")) == ("7", state, [ISSUER])


@pytest.mark.parametrize("form", [{"allow": "true"}, {}])
def test_the_form_cannot_change_where_the_answer_goes(flow, form):
    page = flow.ask()
    form = {**hidden_fields(page), **form, "redirect_uri": "https://evil.example/"}
    answer = flow.http.post(page.url, data=form)
    assert (answer.status_code, answer.headers["Location"].partition("?")[0]) == (303, REDIRECT)


def test_consent_cannot_be_forged_by_another_site(flow):
    assert flow.http.post(flow.ask().url, data={"allow": "true"}).status_code == 403


@pytest.mark.parametrize(
    "changes", [{"prompt": "none"}, {"prompt": "none", "scope": "bad"}, {"scope": "bad"}]
)
def test_nobody_is_sent_to_an_app_before_signing_in(flow, changes):
    flow.http.cookies.clear()
    assert flow.ask(**changes).headers["Location"].startswith("/oauth/sign-in?")


def test_an_app_can_ask_for_a_fresh_sign_in(flow):
    assert flow.ask(prompt="login").headers["Location"].startswith("/oauth/sign-in?")


def test_signing_in_and_out_redirect_with_303_and_only_to_us(flow):
    for action in ("/oauth/sign-in", "/oauth/sign-out"):
        form = hidden_fields(flow.http.get("/oauth/sign-in")) | {"next": "https://evil.example/"}
        answer = flow.http.post(action, data={**form, "username": "ada", "password": PASSWORD})
        assert (answer.status_code, answer.headers["Location"]) == (303, "/")


def test_the_pages_are_not_framed_or_kept_and_send_no_referrer(flow):
    for page in (flow.ask(), flow.http.get("/oauth/sign-in")):
        assert page.headers["X-Frame-Options"] == "DENY"
        assert page.headers["Content-Security-Policy"] == "frame-ancestors 'none'"
        assert page.headers["Referrer-Policy"] == "same-origin"
        assert "no-store" in page.headers["Cache-Control"]


@pytest.mark.parametrize(
    ("verifier", "status"),
    [("v" * 42, 400), ("aZ09-._~".ljust(43, "v"), 200), ("v" * 128, 200), ("v" * 129, 400), ("+" * 50, 400)],
)
def test_a_verifier_is_43_to_128_unreserved_characters(flow, verifier, status):
    code = flow.code(code_challenge=challenge_of(verifier))
    assert flow.exchange(code, code_verifier=verifier).status_code == status


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"grant_type": ""}, (400, "invalid_request")),
        ({"grant_type": "password"}, (400, "unsupported_grant_type")),
        ({"grant_type": "refresh_token", "refresh_token": "x"}, (400, "unsupported_grant_type")),
        ({"grant_type": "openid"}, (400, "unsupported_grant_type")),
        ({"client_id": "nobody"}, (401, "invalid_client")),
        ({"code_verifier": ""}, (400, "invalid_request")),
        ({"code_verifier": "w" * 50}, (400, "invalid_grant")),
        ({"redirect_uri": "http://127.0.0.1:5556/callback"}, (400, "invalid_grant")),
    ],
)
def test_the_token_endpoint_names_each_error(flow, changes, expected):
    assert refusal(flow.exchange(flow.code(), **changes)) == expected


def test_a_redirect_that_was_named_must_be_named_again(simple_flow):
    assert refusal(simple_flow.exchange(simple_flow.code(), redirect_uri="")) == (400, "invalid_grant")
    ok(simple_flow.exchange(simple_flow.code(redirect_uri=None)))
    elsewhere = simple_flow.exchange(
        simple_flow.code(redirect_uri=None), redirect_uri="https://evil.example/"
    )
    assert refusal(elsewhere) == (400, "invalid_grant")


def test_an_app_with_several_redirects_must_name_one(flow):
    page = flow.ask(redirect_uri=None)
    assert (page.status_code, "Location" in page.headers) == (400, False)


def test_a_failed_basic_sign_in_is_challenged_in_kind(flow):
    form = {"grant_type": "authorization_code", "code": "x", "code_verifier": VERIFIER}
    refused = flow.http.post("/oauth/token", data=form, auth=("nobody", "secret"))
    assert refusal(refused) == (401, "invalid_client")
    assert refused.headers["WWW-Authenticate"].startswith("Basic realm=")


def test_secrets_are_taken_only_from_the_body_of_a_post(flow):
    form = {"grant_type": "authorization_code", "client_id": flow.client_id, "redirect_uri": REDIRECT}
    secrets = {"code": flow.code(), "code_verifier": VERIFIER, "token": flow.player().token}
    for endpoint in ("/oauth/token", "/oauth/revoke"):
        assert refusal(flow.http.post(endpoint, params=secrets, data=form)) == (400, "invalid_request")
        assert flow.http.get(endpoint, params=form | secrets).status_code == 405
    assert flow.http.get("/api/v1/me", params={"access_token": secrets["token"]}).status_code == 401


def test_every_reply_of_the_token_endpoint_is_json_that_is_not_kept(flow, ada):
    for reply in (
        flow.exchange(flow.code()),
        flow.exchange("x"),
        flow.exchange("\0"),
        flow.revoke(ada.token),
    ):
        assert (reply.headers["Content-Type"], reply.headers["Pragma"]) == ("application/json", "no-cache")
        assert "no-store" in reply.headers["Cache-Control"]


def test_a_code_that_is_used_again_revokes_its_token_but_not_for_one_who_only_saw_it(flow):
    other, code = flow.player(), flow.code()
    app = Player(flow.http, ok(flow.exchange(code))["access_token"])
    assert refusal(flow.exchange(code, code_verifier="w" * 50)) == (400, "invalid_grant")
    ok(app.get("/me"))
    assert refusal(flow.exchange(code)) == (400, "invalid_grant")
    assert (app.get("/me").status_code, other.get("/me").status_code) == (401, 200)


def test_revoking(flow, eve):
    token, other_app = flow.player().token, ok(eve.post("/apps", APP))["client_id"]
    assert refusal(flow.revoke("")) == (400, "invalid_request")
    assert refusal(flow.revoke(token, client_id="nobody")) == (401, "invalid_client")
    assert refusal(flow.revoke(token, client_id=other_app)) == (400, "invalid_grant")
    assert flow.revoke("no such token").status_code == 200
    assert Token.objects.exclude(app=None).exists()
    for hint in ("refresh_token", "unheard_of"):
        assert flow.revoke(token, token_type_hint=hint).status_code == 200
        assert not Token.objects.exclude(app=None).exists()


def test_behind_https_the_issuer_is_https_and_nothing_is_served_without_it(api, settings):
    settings.SECURE_SSL_REDIRECT = True
    with httpx.Client(transport=httpx.WSGITransport(get_wsgi_application())) as http:
        metadata = ok(http.get("https://testserver/.well-known/oauth-authorization-server"))
        assert (metadata["issuer"], metadata["response_types_supported"]) == ("https://testserver", ["code"])
        for name in ("authorization", "token", "revocation"):
            endpoint = metadata[f"{name}_endpoint"]
            assert http.post(endpoint.replace("https:", "http:")).headers["Location"] == endpoint
