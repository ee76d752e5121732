"""Preferences, and the limit on challenges."""

import httpx
import pytest
from django.core.wsgi import get_wsgi_application

from tests.support.players import Api, errors, ok, placing, problem
from tests.support.races import at_once

DEFAULTS = {
    "challenges": "anyone",
    "rulesets": ["classic", "ten_ship", "salvo", "small", "custom"],
    "timers": ["normal", "relaxed", "quick", "daily", "three_days"],
    "show_online": True,
    "slow_games": True,
    "mail_notices": True,
}


def challenge(player, name="ada", **table):
    return player.post("/games", {"invite": name, **table})


def test_a_field_that_is_left_out_keeps_its_value(ada):
    assert ok(ada.get("/me/preferences")) == DEFAULTS
    ok(ada.put("/me/preferences", {"rulesets": ["Ten Ship", "ten_ship"], "show_online": False}))
    changed = {**DEFAULTS, "challenges": "nobody", "rulesets": ["ten_ship"], "show_online": False}
    assert (
        ok(ada.put("/me/preferences", {"challenges": "Nobody"})) == ok(ada.get("/me/preferences")) == changed
    )
    for wrong in ({"timers": []}, {"timers": "quick"}, {"rulesets": ["chess"]}, {"show_online": "no"}):
        assert errors(ada.put("/me/preferences", {"challenges": "anyone", **wrong}))
    assert ok(ada.put("/me/preferences", {})) == changed
    assert ok(ada.put("/me/preferences", DEFAULTS)) == DEFAULTS


@pytest.mark.parametrize(
    ("who", "accepted", "hint"),
    [
        ("anyone", "guest bob eve", ""),
        ("accounts", "bob eve", "only from accounts"),
        ("following", "bob", "they are following"),
        ("nobody", "", "from nobody"),
    ],
)
def test_who_may_challenge(api, ada, bob, eve, who, accepted, hint):
    ok(ada.put("/me/preferences", {"challenges": who}))
    ok(ada.put("/me/follows/bob"))
    ok(eve.put("/me/follows/ada"))
    for name, sender in {"guest": api.guest(), "bob": bob, "eve": eve}.items():
        reply, wanted = challenge(sender), name in accepted
        assert reply.is_success if wanted else problem(reply) == (403, "challenge_refused")
        assert wanted or hint in reply.json()["detail"]
    assert len(ada.news()) == len(accepted.split())
    ok(bob.act(ada.create(opponent="player"), "join"))


def test_a_refusal_says_what_would_be_accepted(ada, bob):
    ok(ada.put("/me/preferences", {"rulesets": ["ten_ship"], "timers": ["quick", "relaxed"]}))
    assert challenge(bob, ruleset="ten_ship").json()["detail"] == (
        "ada accepts challenges only with the ruleset ten_ship, and the timer relaxed or quick."
    )
    assert problem(challenge(bob, options={"timer": "quick"})) == (403, "challenge_refused")
    ok(challenge(bob, ruleset="ten_ship", options={"timer": "quick"}))


def test_ten_unanswered_declined_or_withdrawn_challenges_are_the_limit_and_accepted_ones_are_free(
    ada, bob, eve
):
    for _ in range(3):
        ok(ada.act(bob.create(invite="ada"), "join"))
        ok(ada.act(bob.create(invite="ada"), "decline"))
        ok(bob.act(bob.create(invite="ada"), "leave"))
    replies = at_once(*[lambda: challenge(bob)] * 6)
    refused = [reply for reply in replies if reply.is_error]
    assert [(reply.status_code, reply.json()["limit"]) for reply in refused] == [(429, "challenges")] * 2
    assert 500 < int(refused[0].headers["Retry-After"]) <= 600
    ok(challenge(bob, "eve"))
    ok(challenge(eve))
    ok(challenge(ada, "bob"))


def test_rematch_offers_count_too(ada, bob):
    game = placing(ada, bob)
    ok(ada.act(game, "leave"))
    for _ in range(10):
        ok(ada.act(ok(bob.act(game, "rematch"))["id"], "decline"))
    assert problem(bob.act(game, "rematch")) == problem(challenge(bob)) == (429, "rate_limited")


def test_the_guests_at_one_address_are_one_sender(api, ada, bob):
    for _ in range(10):
        ok(challenge(api.guest()))
    assert problem(challenge(api.guest())) == (429, "rate_limited")
    ok(challenge(bob))
    transport = httpx.WSGITransport(get_wsgi_application(), remote_addr="203.0.113.9")
    with Api("http://testserver", transport=transport) as elsewhere:
        ok(challenge(elsewhere.guest()))
