"""Ordinary input just works. Bad input gets its problem reply and changes nothing."""

import json
from datetime import timedelta
from ipaddress import ip_network

import pytest

from accounts.models import Account, Token
from core.sql import database_time
from games.models import Event, Game
from tests.support.contract import operations, path_of
from tests.support.fleets import FLEETS, ships
from tests.support.players import errors, firing, ok, placing, problem
from tests.support.tournaments import Cup

CLASSIC, TEN_SHIP = FLEETS["classic"], FLEETS["ten_ship"]
ODD_VALUES = [
    True,
    1.5,
    -1,
    10**30,
    1e308,
    "",
    "a\0b",
    "x" * 5000,
    [],
    [[]],
    [None],
    {},
    {"a": {}},
    "\u202e🚢",
]


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Account, Token, Game, Event)]


@pytest.mark.parametrize("square", ["B7", "b7", " B 7 ", "B-7", "B07", "7B"])
def test_every_spelling_of_a_square_fires_at_it(ada, bob, square):
    assert ok(ada.fire(firing(ada, bob), square), 201)["shot"]["square"] == "B7"


def test_names_and_choices_are_read_as_typed(ada):
    typed = {
        "ruleset": " Ten-Ship",
        "opponent": "COMPUTER",
        "options": {"after_hit": "Fire Again", "timer": "Quick"},
    }
    game = ok(ada.post("/games/", typed), 201)
    assert (game["ruleset"], game["options"]["after_hit"], game["options"]["timer"]) == (
        "ten_ship",
        "fire_again",
        "quick",
    )

    fleet = [{"name": s["name"].replace("_", " ").title(), "start": s["start"].lower()} for s in TEN_SHIP]
    for ship, direction in zip(fleet, ["Horizontal"] * 6 + ["vertical", "down"], strict=False):
        ship["direction"] = direction
    plain = ok(ada.place(game["id"], TEN_SHIP))["players"][0]
    assert ok(ada.place(game["id"], fleet))["players"][0] == plain


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "label", ["application/x-www-form-urlencoded", "text/plain", "multipart/form-data", ""]
)
def test_a_body_is_json_whatever_its_label_or_mark(ada, encoding, label):
    body = '\r\n{"ruleset": "ten_ship"}\r\n'.encode(encoding)
    headers = {"Content-Type": label, "Accept": "text/html"}
    assert ok(ada.post("/games", content=body, headers=headers), 201)["ruleset"] == "ten_ship"


@pytest.mark.parametrize("body", [b"", b" \n", b"\xef\xbb\xbf"])
def test_an_empty_body_is_an_empty_object(ada, body):
    assert ok(ada.post("/games", content=body), 201)["ruleset"] == "classic"


@pytest.mark.parametrize(
    ("ruleset", "fleet", "code", "listed"),
    [
        ("classic", CLASSIC[:4] + ships("destroyer E1 down"), "illegal_fleet", [("ships[4]", "overlap")]),
        ("classic", CLASSIC[:4] + ships("destroyer J9 across"), "illegal_fleet", [("ships[4]", "off_board")]),
        ("classic", CLASSIC[:4] + ships("canoe J9 down"), "illegal_fleet", [("ships", "wrong_ships")]),
        ("classic", CLASSIC[:4], "illegal_fleet", [("ships", "wrong_ships")]),
        ("classic", CLASSIC * 2, "illegal_fleet", [("ships", "wrong_ships")]),
        ("classic", [], "illegal_fleet", [("ships", "wrong_ships")]),
        (
            "ten_ship",
            TEN_SHIP[:9] + ships("patrol_boat I6 down"),
            "illegal_fleet",
            [("ships[9]", "touching")],
        ),
        (
            "classic",
            CLASSIC[:4] + ships("destroyer K1 down"),
            "invalid_square",
            [("ships[4].start", "invalid_square")],
        ),
        (
            "classic",
            CLASSIC[:4] + ships("destroyer J1 up"),
            "invalid",
            [("ships[4].direction", "invalid_choice")],
        ),
        (
            "classic",
            [*CLASSIC[:4], {"name": "destroyer", "start": "J1"}],
            "invalid",
            [("ships[4].direction", "required")],
        ),
        (
            "classic",
            [*CLASSIC[:4], {**CLASSIC[4], "size": 2}],
            "invalid",
            [("ships[4].size", "unknown_field")],
        ),
        ("classic", [*CLASSIC[:4], None], "invalid", [("ships[4]", "null")]),
        ("classic", CLASSIC * 100, "invalid", [("ships", "max_length")]),
    ],
)
def test_an_illegal_fleet_is_refused_and_the_last_one_stays(ada, bob, ruleset, fleet, code, listed):
    game = placing(ada, bob, ruleset)
    before = everything()
    response = ada.place(game, fleet, ready=True)
    assert (problem(response), errors(response)) == ((422, code), listed)
    assert everything() == before


def test_a_misspelt_option_is_named(ada):
    response = ada.post("/games", {"options": {"afterhit": "fire_again"}})
    assert errors(response) == [("options.afterhit", "unknown_field")]
    assert "Did you mean after_hit?" in response.json()["detail"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b'{"ruleset": ', (400, "malformed_json")),
        (b"ruleset=classic", (400, "malformed_json")),
        (b'{"a": NaN}', (400, "malformed_json")),
        (b'{"a": 1e999}', (400, "malformed_json")),
        (b'{"a": "\\ud800"}', (400, "malformed_json")),
        (b'{"a": "\xe9"}', (400, "malformed_json")),
        (b'{"a": "\0"}', (400, "malformed_json")),
        (b"[" * 30_000 + b"]" * 30_000, (400, "malformed_json")),
        (b'{"options":' * 1000 + b"1" + b"}" * 1000, (422, "invalid")),
        (b"[]", (422, "invalid")),
        (b"null", (422, "invalid")),
        (b'"text"', (422, "invalid")),
        (b'{"no_such_field": 1}', (422, "invalid")),
        (b'{"\\u0000": 1}', (422, "invalid")),
        (b" " * (64 * 1024 + 1), (413, "too_large")),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_every_route_that_takes_a_body_refuses_a_bad_one(ada, bob, body, expected):
    game = placing(ada, bob)
    before = everything()
    for method, template in operations():
        if method != "GET":
            path = path_of(template, game_id=game, token_id="current", username="bob")
            assert problem(ada.request(method, path, content=body)) == expected, (method, path)
    assert everything() == before


def variations(example):
    """The example with each of its values, at any depth, replaced in turn by each odd one."""
    for key in example if isinstance(example, dict) else [0]:
        inner = example[key]
        deeper = list(variations(inner)) if isinstance(inner, dict | list) else []
        for value in ODD_VALUES + deeper + [json.loads("[" * 900 + "]" * 900)]:
            if (
                type(value) is not type(inner)
                or value in ("a\0b", "x" * 5000, 10**30)
                or any(value is d for d in deeper)
            ):
                yield {**example, key: value} if isinstance(example, dict) else [value, *example[1:]]


def test_a_wrong_value_in_any_field_of_any_route_is_refused(ada, bob):
    game = placing(ada, bob)
    before, tried = everything(), 0
    for (method, template), operation in operations().items():
        if "requestBody" in operation:
            path = path_of(template, game_id=game)
            for body in variations(operation["requestBody"]["content"]["application/json"]["example"]):
                assert ada.request(method, path, body).status_code == 422, (path, str(body)[:200])
                tried += 1
    assert tried > 200
    assert everything() == before


@pytest.mark.parametrize("value", ["-1", "nan", "x", "\0", "1" * 5000, "WyJ4IiwieCJd", "W1tdLFtdXQ", "é"])
def test_a_wrong_value_in_any_query_is_refused(ada, bob, value, settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    tomorrow = (database_time() + timedelta(days=1)).isoformat()
    game, cup = placing(ada, bob), Cup(ada, starts_at=tomorrow, repeat="daily", time_zone="UTC").look()
    ids = {"game_id": game, "tournament_id": cup["id"], "series_id": cup["series"]}
    webhook = ok(ada.post("/webhooks", {"url": "http://127.0.0.1:9/"}))["id"]
    club = ok(ada.post("/clubs", {"name": "4b"}))["id"]
    for (method, template), operation in operations().items():
        path = path_of(template, **ids, username="ada", webhook_id=webhook, club_id=club)
        for name in (each["name"] for each in operation.get("parameters", []) if each["in"] == "query"):
            response = ada.request(method, path, params={name: value})
            is_free_text = name in ("q", "version") and value not in ("\0", "1" * 5000)
            if (name, value) != ("wait", "1" * 5000) and not is_free_text:
                assert [field for field, _ in errors(response)] == [name], path


@pytest.mark.parametrize(
    "path", ["/nothing", "/games/%00", "/games/" + "x" * 500, "/players/a%20b", "/games/é"]
)
def test_an_address_that_is_no_route_is_a_problem_too(api, path):
    assert problem(api.get(path)) == (404, "not_found")


def test_what_a_ship_came_out_with_is_ignored_whatever_it_holds(ada):
    body = json.dumps({"ships": [{**ship, "length": "deep"} for ship in CLASSIC]})
    deep = body.replace('"deep"', "[" * 1010 + "]" * 1010)
    ok(ada.request("PUT", f"/games/{ada.create()}/fleet", content=deep), 200)


def test_a_host_name_that_is_not_ours_is_refused(api, settings):
    settings.ALLOWED_HOSTS = ["battle.example"]
    assert problem(api.get("/rulesets")) == (400, "bad_request")
    ok(api.http.get("/readyz"))
