"""Every limit names itself, and waiting for as long as it says works."""

import re
import time
from functools import partial
from pathlib import Path

import httpx
import pytest
from django.core.wsgi import get_wsgi_application

from accounts import actions
from accounts.oauth import apps
from core import rate_limits, redis_client
from core.addresses import network_of
from core.rate_limits import LIMITS
from core.streams import caps as stream_caps
from games.lobby import seating as caps
from tests.support.players import PASSWORD, Api, Player, firing, ok, placing, problem
from tests.support.races import at_once
from tests.support.ranked import ranked
from tests.support.streams import ACCEPT
from tests.support.tournaments import Cup
from tests.support.web import WebThread

LOGIN = {"username": "ada", "password": PASSWORD}
GUESS = {**LOGIN, "password": "a wrong guess"}
USES = {
    "requests": lambda api, ada: ada.get("/me"),
    "anonymous_requests": lambda api, ada: api.get("/rulesets"),
    "sign_ups": lambda api, ada: api.post("/accounts", LOGIN),
    "guests": lambda api, ada: api.post("/guests"),
    "new_games": lambda api, ada: ada.post("/games"),
    "new_tournaments": lambda api, ada: ada.post("/tournaments", {"name": "Cup", "format": "swiss"}),
    "tournament_changes": lambda api, ada: Cup(ada).edit(name="Another"),
    "tournament_pauses": lambda api, ada: Cup(ada, format="arena", minutes=5).start().act(ada, "pause"),
    "tournament_entries": lambda api, ada: Cup(ada).act(ada, "join"),
    "new_clubs": lambda api, ada: ada.post("/clubs", {"name": "4b"}),
    "season_tables": lambda api, ada: ada.get("/leaderboard", season="current"),
    "version_labels": lambda api, ada: ada.put("/tokens/current/version", {"version": "1"}),
    "version_lists": lambda api, ada: ada.get("/players/ada/versions"),
    "club_results": lambda api, ada: ada.get(f"/clubs/{ok(ada.post('/clubs', {'name': '4b'}))['id']}/games"),
    "sign_in_codes": lambda api, ada: api.post("/tokens", {"sign_in_code": "AAAA-AAAA-AAAA"}),
    "challenges": lambda api, ada: ada.post("/games", {"invite": someone(api)}),
    "reports": lambda api, ada: ada.post("/reports", {"username": api.account().username, "reason": "name"}),
    "sample_layouts": lambda api, ada: api.post("/layouts"),
    "shuffles": lambda api, ada: ada.act(a_game_of(ada), "shuffle"),
    "repeats": lambda api, ada: ada.act(a_game_of(ada), "ready"),
    "reconnections": lambda api, ada: ada.get(f"/games/{a_game_of(ada)}/events", ACCEPT),
    "exports": lambda api, ada: api.get("/players/ada/records"),
    "webhook_changes": lambda api, ada: ada.post("/webhooks", {"url": "https://bot.invalid/hook"}),
    "new_addresses": lambda api, ada: ada.put("/me/email", {"email": "a@mail.invalid", "password": PASSWORD}),
    "mail_requests": lambda api, ada: api.post("/password-resets", {"username": "ada"}),
    "device_codes": lambda api, ada: api.http.post(
        "/oauth/device-authorization", data={"client_id": "seabattle-play"}
    ),
    "password_checks": lambda api, ada: api.post("/tokens", LOGIN),
    "wrong_passwords": lambda api, ada: api.post("/tokens", GUESS),
}


def someone(api):
    return "bob" if api.get("/players/bob").is_success else api.account("bob").username


def a_game_of(player):
    games = ok(player.get("/me/games"))["results"]
    return games[0]["id"] if games else player.create()


@pytest.fixture
def tighten(monkeypatch):
    def tighten(name, count, seconds=600):
        monkeypatch.setitem(LIMITS, name, LIMITS[name]._replace(most=count, seconds=seconds))

    return tighten


@pytest.fixture
def elsewhere(api):
    transport = httpx.WSGITransport(get_wsgi_application(), remote_addr="203.0.113.9")
    with Api("http://testserver", transport=transport) as elsewhere:
        yield elsewhere


def page_sign_in(api, path, password):
    api.http.get(path)
    form = {"username": "ada", "password": password, "csrfmiddlewaretoken": api.http.cookies["csrftoken"]}
    return api.http.post(path, data=form)


# Past the limits on abandoned games a match rests, and no request is refused.
# Those on user codes are on a page, and are tested with the device grant.
@pytest.mark.parametrize(
    "name", [name for name in LIMITS if not name.startswith(("abandoned", "user_codes"))]
)
def test_a_429_names_its_limit_and_waiting_works(api, ada, tighten, name):
    tighten(name, 1, seconds=1)
    refused = next(reply for _ in range(50) if (reply := USES[name](api, ada)).status_code == 429)
    assert (refused.json()["code"], refused.json()["limit"]) == ("rate_limited", name)
    assert refused.headers["Retry-After"] == str(refused.json()["retry_after"])
    time.sleep(refused.json()["retry_after"])
    again = USES[name](api, ada)
    wrong = dict.fromkeys(["wrong_passwords", "sign_in_codes"], "invalid_credentials")
    if refusal := {**wrong, "sign_ups": "username_taken"}.get(name):
        assert problem(again)[1] == refusal
    else:
        ok(again)


def test_the_docs_list_every_limit():
    page = (Path(__file__).parents[2] / "docs/building/limits.md").read_text()
    listed = re.findall(r"^\| `(\w+)` \| ([\d,]+) \| (\d+) s \|", page, re.MULTILINE)
    assert sorted(listed) == sorted(
        (name, f"{limit.most:,}", str(limit.seconds)) for name, limit in LIMITS.items()
    )
    for label, cap in {
        "`streams_per_account`": stream_caps.MAX_PER_ACCOUNT,
        "`streams_per_address`": stream_caps.MAX_PER_ADDRESS,
        "Live games of an account": caps.MAX_LIVE_GAMES,
        "Tokens of an account": actions.MAX_TOKENS,
        "OAuth apps of an account": apps.MAX_APPS,
    }.items():
        assert f"| {label} | {cap:,} |" in page


def test_a_legal_move_is_never_limited_but_a_refused_one_is(ada, bob, tighten):
    game = placing(ada, bob)
    tighten("requests", 1)
    ok(ada.get("/me"))
    assert problem(ada.get("/me")) == problem(ada.fire(game, "A1")) == (429, "rate_limited")
    for player, verb in ((ada, "shuffle"), (ada, "ready"), (bob, "ready")):
        ok(player.act(game, verb))
    ok(ada.fire(game, "A1"), 201)
    ok(ada.act(game, "leave"))


def test_shuffles_and_repeats_are_limited_but_no_first_move_is(ada, bob, tighten):
    game, other = placing(ada, bob), placing(ada, bob)
    tighten("shuffles", 1)
    tighten("repeats", 1)

    def statuses(move, times):
        return [move().status_code for _ in range(times)]

    kept = ok(ada.act(game, "shuffle"))["players"][0]["fleet"]
    assert ada.act(game, "shuffle").json()["limit"] == "shuffles"
    assert ada.look(game)["players"][0]["fleet"] == kept
    ok(ada.act(other, "shuffle"))
    assert statuses(lambda: ada.place(game, kept), 2) == [200, 429]
    assert statuses(lambda: ada.place(game, kept, ready=True), 3) == [200, 200, 429]
    assert statuses(lambda: bob.act(game, "ready"), 3) == [200, 200, 429]
    assert statuses(lambda: ada.fire(game, "A1", 1), 3) == [201, 200, 429]
    ok(bob.fire(game, "A1", 2), 201)
    ok(ada.fire(game, "A2", 3), 201)
    assert statuses(lambda: ada.act(game, "leave"), 3) == [200, 200, 429]


def test_a_held_request_is_charged_once(web, tighten):
    ada = web.api.account()
    tighten("requests", 1)
    ok(ada.get("/me/events", wait=0.05))


def test_bad_tokens_count_against_their_address(api, ada, tighten):
    tighten("anonymous_requests", 1)
    assert [Player(api.http, "sb_wrong").get("/me").status_code for _ in range(2)] == [401, 429]
    ok(ada.get("/me"))


def test_guessing_is_slowed_at_every_door_and_a_stranger_cannot_lock_the_owner_out(
    api, ada, elsewhere, tighten
):
    tighten("wrong_passwords", 4)
    assert elsewhere.post("/tokens", {**GUESS, "username": "ADA"}).status_code == 401
    assert Player(elsewhere.http, ada.token).delete("/me", {"password": "a wrong guess"}).status_code == 401
    for path in ("/admin/login/", "/oauth/sign-in"):
        assert page_sign_in(elsewhere, path, "a wrong guess").status_code == 200
    for path in ("/admin/login/", "/oauth/sign-in"):
        page = page_sign_in(elsewhere, path, PASSWORD)
        assert (page.status_code, "wrong passwords" in page.text, int(page.headers["Retry-After"]) > 500) == (
            429,
            True,
            True,
        )
    assert problem(elsewhere.post("/tokens", LOGIN)) == (429, "rate_limited")
    ok(api.post("/tokens", LOGIN), 201)


def test_guesses_sent_at_once_gain_nothing_and_a_right_password_starts_the_count_again(api, ada):
    for _ in range(9):
        api.post("/tokens", GUESS)
    ok(api.post("/tokens", LOGIN))
    replies = at_once(*[partial(api.post, "/tokens", GUESS)] * 14)
    assert sorted(reply.status_code for reply in replies) == [401] * 10 + [429] * 4


def test_without_redis_requests_go_through_but_guesses_are_still_counted(api, ada, tighten, monkeypatch):
    tighten("guests", 1)
    tighten("wrong_passwords", 1)
    monkeypatch.setattr(redis_client, "_skip_until", float("inf"))
    assert [api.post("/guests").status_code for _ in range(2)] == [201, 201]
    assert [api.post("/tokens", GUESS).status_code for _ in range(2)] == [401, 429]
    rate_limits._in_this_process.storage.reset()


@pytest.mark.parametrize(("trusted", "statuses"), [([], [201, 429, 429]), (["127.0.0.0/8"], [201, 201, 429])])
def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy(api, settings, tighten, trusted, statuses):
    tighten("guests", 1)
    settings.TRUSTED_PROXIES = trusted
    chains = ["203.0.113.1", "203.0.113.2", "203.0.113.3, 203.0.113.2"]
    with WebThread() as web:
        assert [
            web.api.post("/guests", headers={"X-Forwarded-For": chain}).status_code for chain in chains
        ] == statuses


def test_an_ipv6_subscriber_is_one_address():
    assert network_of("2001:db8::1") == network_of("2001:db8::ffff:2") != network_of("2001:db8:0:1::1")
    assert network_of("::ffff:203.0.113.1") == "203.0.113.1"


def test_live_games_are_capped_but_a_ranked_game_is_not_refused(ada, bob, monkeypatch, settings):
    ended, table = firing(ada, bob), bob.create(opponent="player")
    ok(ada.act(ended, "leave"))
    monkeypatch.setattr(caps, "MAX_LIVE_GAMES", 2)
    replies = at_once(*[partial(ada.post, "/games")] * 4)
    assert sorted(reply.status_code for reply in replies) == [201, 201, 409, 409]
    assert problem(ada.act(table, "join")) == problem(ada.act(ended, "rematch")) == (409, "too_many_games")
    ranked(ada, bob)
    settings.RATE_LIMITS = False
    ok(ada.post("/games"), 201)


def test_tokens_are_capped_but_signing_in_always_works(api, ada, monkeypatch):
    monkeypatch.setattr(actions, "MAX_TOKENS", 2)
    first = ada.with_token(name="bot")
    assert problem(api.post("/tokens", {**LOGIN, "name": "another"})) == (409, "too_many_tokens")
    second, signed_in = ada.with_token(name="bot"), Player(api.http, ok(api.post("/tokens", LOGIN))["token"])
    assert [each.get("/me").status_code for each in (first, ada, second, signed_in)] == [401, 401, 200, 200]
