"""A query parameter that does nothing is named."""

import re

import pytest

from tests.support.contract import operations
from tests.support.players import errors, ok
from tests.support.streams import ACCEPT

STRICT = {"Prefer": "handling=strict"}


def test_every_route_names_an_unknown_parameter_and_refuses_it_when_asked_to(ada):
    game = ada.create()
    for method, template in operations():
        path = re.sub(r"\{\w+\}", "ada", template.replace("{game_id}", game)).removeprefix("/api/v1")
        refused = ada.request(method, path, headers=STRICT, params={"colour": "red"})
        assert errors(refused) == [("colour", "unknown_parameter")], template
        if method == "GET":
            assert ada.get(path, colour="red").headers["Ignored-Parameters"] == "colour"
    assert [each["status"] for each in ok(ada.get("/me/games"))["results"]] == ["placing"]


def test_known_parameters_are_not_named_and_still_work(ada):
    ada.create()
    assert "Ignored-Parameters" not in ada.get("/games", STRICT, status="live", limit=1).headers
    reply = ada.get("/games", {"Origin": "https://client.example"}, status="waiting", Status="live", _="")
    assert (ok(reply)["results"], reply.headers["Ignored-Parameters"]) == ([], "Status, _")
    assert "Ignored-Parameters" in reply.headers["Access-Control-Expose-Headers"]


@pytest.mark.parametrize(
    ("prefer", "status"),
    [
        ('wait=5, Handling = "Strict"; why=tests', 422),
        ("handling=lenient", 200),
        ("handling=lenient, handling=strict", 200),
        ("mishandling=strict", 200),
    ],
)
def test_the_preference_is_read_among_others(api, prefer, status):
    assert api.get("/rulesets", {"Prefer": prefer}, x=1).status_code == status


def test_names_stay_text_in_the_header_which_stays_short(api):
    named = api.get("/rulesets", **{"a,b\r\nSet-Cookie: é": 1}).headers["Ignored-Parameters"]
    assert named == "a%2Cb%0D%0ASet-Cookie%3A%20%C3%A9"
    assert (
        len(api.get("/rulesets", **{"é" * 50 + str(n): 1 for n in range(50)}).headers["Ignored-Parameters"])
        < 1500
    )


def test_a_stream_names_them_too(web):
    player = web.api.guest()
    with player.http.stream("GET", "/api/v1/me/events?since=3", headers=player.headers | ACCEPT) as response:
        assert response.headers["Ignored-Parameters"] == "since"
