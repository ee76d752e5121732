"""A query parameter that a route does not take is refused, and nothing is done."""

import re

import pytest

from tests.support.contract import operations
from tests.support.players import PASSWORD, errors, ok
from tests.support.streams import ACCEPT
from tests.support.tournaments import Cup


def test_every_route_refuses_an_unknown_parameter(ada):
    game = ada.create()
    for method, template in operations():
        path = re.sub(r"\{\w+\}", "ada", template.replace("{game_id}", game)).removeprefix("/api/v1")
        refused = ada.request(method, path, params={"colour": "red"})
        assert errors(refused) == [("colour", "unknown_parameter")], template
    assert [each["status"] for each in ok(ada.get("/me/games"))["results"]] == ["placing"]


def test_a_field_of_the_body_is_refused_in_the_address_and_told_where_it_belongs(api, ada, bob):
    cup = Cup(ada, [ada, bob])
    for reply, name in (
        (ada.post(f"{cup.path}/withdraw?username=bob"), "username"),
        (ada.post("/games?visibility=private"), "visibility"),
        (api.post("/tokens?scopes=read", {"username": "ada", "password": PASSWORD}), "scopes"),
    ):
        assert errors(reply) == [(name, "unknown_parameter")]
        assert "belongs in the JSON body" in reply.json()["detail"]
    assert len(cup.standings()) == 2
    assert (ok(ada.get("/me/games"))["results"], len(ok(ada.get("/tokens"))["results"])) == ([], 1)


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/games?Status=live", "Did you mean status?"),
        ("/games?colour=", "Use only: "),
        ("/?x=1", "This route takes none."),
    ],
)
def test_the_refusal_says_what_would_do(api, path, advice):
    assert advice in api.get(path, {"Prefer": "handling=lenient"}).json()["detail"]


def test_only_the_cache_buster_passes(ada):
    game = ok(ada.post("/games?_=1767225600"), 201)["id"]
    assert [each["id"] for each in ok(ada.get("/games?status=live&_=1&_=2"))["results"]] == [game]


def test_every_list_takes_a_limit(ada):
    for operation in operations().values():
        reply = operation["responses"].get("200", {}).get("content", {}).get("application/json", {})
        if reply.get("schema", {}).get("$ref", "").endswith("Page"):
            assert {"limit", "cursor"} <= {each["name"] for each in operation["parameters"]}
    whole, first = ok(ada.get("/rulesets")), ok(ada.get("/rulesets", limit=3))
    second = ok(ada.get(first["next"]))
    assert (first["results"] + second["results"], second["next"]) == (whole["results"], None)
    assert ok(ada.get("/webhooks")) == {"results": [], "next": None}


def test_a_parameter_with_two_values_is_refused(api):
    assert errors(api.get("/games?status=live&status=finished")) == [("status", "conflict")]
    ok(api.get("/games?status=live&status=live&status="))


def test_the_refusal_stays_short(api):
    refused = api.get("/rulesets", **{"é" * 100 + str(n): 1 for n in range(40)})
    assert errors(refused) == [("é" * 64, "unknown_parameter")] * 20


def test_a_stream_is_refused_too(web):
    assert errors(web.api.guest().get("/me/events?since=3", ACCEPT)) == [("since", "unknown_parameter")]


def test_a_token_that_expires_needs_the_offset_of_that_time(api, ada):
    asked = {"username": "ada", "password": PASSWORD, "expires_at": "2099-01-01T12:00:00"}
    assert errors(api.post("/tokens", asked)) == [("expires_at", "no_offset")]
    made = ok(api.post("/tokens", {**asked, "expires_at": "2099-01-01T12:00:00+02:00"}))
    assert made["expires_at"] == "2099-01-01T10:00:00.000Z"
