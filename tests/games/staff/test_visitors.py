"""A site that no stranger can join shows strangers nobody."""

import pytest
from django.core.management import call_command

from tests.support.contract import operations, path_of
from tests.support.players import PASSWORD, firing, ok, problem
from tests.support.streams import stream
from tests.support.tournaments import Cup

NAME_NOBODY = {
    "get_index",
    "list_rulesets",
    "sample_layout",
    "create_account",
    "create_guest",
    "create_token",
    "confirm_email",
    "request_password_reset",
    "reset_password",
}


def site(*flags):
    call_command("site", *flags)


@pytest.mark.parametrize("sign_ups", ["invite", "closed"])
def test_every_route_that_could_name_a_player_needs_a_token(api, ada, bob, sign_ups):
    ids = {"game_id": firing(ada, bob), "username": "ada", "tournament_id": Cup(ada).id}
    site("--sign-ups", sign_ups, "--guests", "off")
    answered = {
        operation["operationId"]
        for (method, template), operation in operations().items()
        if api.request(method, path_of(template, **ids)).status_code != 401
    }
    assert answered == NAME_NOBODY
    assert api.get("/players/ada").text == api.get("/players/nobody").text
    assert (ok(api.get("/"))["site"]["visitors"], ok(bob.get("/players/ada"))["username"]) == ("off", "ada")
    ok(api.post("/tokens", {"username": "ada", "password": PASSWORD}))


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("--sign-ups closed", 200),
        ("--guests off", 200),
        ("--sign-ups closed --guests off --visitors on", 200),
        ("--visitors off", 401),
        ("--sign-ups invite --guests off --visitors auto", 401),
    ],
)
def test_the_operator_has_the_last_word(api, flags, status):
    site(*flags.split())
    site("--announcement", "This changes nothing else")
    assert api.get("/players").status_code == status


def test_a_visitors_stream_ends_when_the_site_closes_and_a_members_goes_on(web):
    ada, bob = web.api.account(), web.api.account()
    path = f"/games/{(game := firing(ada, bob))}/events"
    after = ada.look(game)["last_event"]
    with stream(web.api, path, after=after) as visitors, stream(bob, path, after=after) as members:
        site("--sign-ups", "closed", "--guests", "off")
        assert list(visitors) == []
        ok(ada.fire(game, "A1"))
        assert next(members)["type"] == "shot_fired"
    assert problem(web.api.get(path)) == (401, "not_authenticated")
