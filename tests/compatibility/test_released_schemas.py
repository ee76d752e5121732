"""No program written against a release's schema breaks. The files in schemas/ are never written again."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from tests.compatibility.breaking import breaking_changes
from tests.support.contract import schema

SCHEMAS = Path(__file__).with_name("schemas")
GONE = object()
# Each has its upgrade step in the changelog.
BROKEN_ON_PURPOSE = (
    "header.Ignored-Parameters is gone",
    "DELETE /api/v1/me/email body is newly required",
)


def released(version="0.1.0"):
    return json.loads((SCHEMAS / f"{version}.json").read_text())


@pytest.mark.parametrize("version", sorted({"0.1.0", *(file.stem for file in SCHEMAS.glob("*.json"))}))
def test_nothing_breaks_a_released_schema(version):
    changes = breaking_changes(released(version), schema())
    assert [change for change in changes if not change.endswith(BROKEN_ON_PURPOSE)] == []


def changes_after(place, value):
    """`place` is keys with spaces between, from a path or from a type's name."""
    document = released()
    keys = [int(key[1:]) if key.startswith("#") else key for key in place.split()]
    *way, last = (
        ["paths", f"/api/v1{keys[0]}", *keys[1:]] if place[0] == "/" else ["components", "schemas", *keys]
    )
    parent = reduce(getitem, way, document)
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value(parent[last]) if callable(value) else value
    return breaking_changes(released(), document)


def plus(item):
    return lambda items: [*items, item]


def parameter(**more):
    return plus({"in": "query", "name": "new", "schema": {"type": "string"}, **more})


BREAKS = [
    ("/leaderboard", GONE, "GET /api/v1/leaderboard is gone"),
    ("/queue delete", GONE, "DELETE /api/v1/queue is gone"),
    ("/games get operationId", "other", "another operationId"),
    ("/games get security", [{"token": []}], "needs other credentials"),
    ("/me/games get description", "Needs the `account` scope.", "needs another scope"),
    ("/games post responses 201", GONE, "201 is gone"),
    ("/games post responses 201 content application/json", GONE, "201 as application/json is gone"),
    ("/games post responses 409 content application/problem+json examples", {}, "too_many_games is gone"),
    ("/games post responses 429 headers", {}, "Retry-After is gone"),
    ("/games post requestBody required", True, "body is newly required"),
    ("/games post requestBody", GONE, "body as application/json is gone"),
    ("/games post parameters", [], "header.Idempotency-Key is gone"),
    ("/games get parameters #0", GONE, "query.cursor is gone"),
    ("/games get parameters #0 required", True, "query.cursor is newly required"),
    ("/games get parameters #1 schema minimum", 2, "query.limit minimum narrowed"),
    ("/games get parameters", parameter(required=True), "query.new is newly required"),
    ("/players/{username} get parameters #0 schema pattern", "^[a-z]+$", "username pattern narrowed"),
    ("TableInput properties invite", GONE, "body.invite is gone"),
    ("TableInput required", ["invite"], "body.invite is newly required"),
    ("TableInput properties invite maxLength", 24, "invite maxLength narrowed"),
    ("TableInput properties invite minLength", 3, "invite minLength narrowed"),
    ("TableInput properties invite pattern", "^a", "invite pattern narrowed"),
    ("TableInput properties invite enum", ["ada"], "invite enum narrowed"),
    ("TableInput properties invite not", {"const": "ada"}, "invite not changed"),
    ("TableInput properties ruleset enum", ["classic"], "ruleset enum narrowed"),
    ("OptionsInput properties computer type", "string", "options.computer type narrowed"),
    ("ShipInput properties length type", "integer", "ships[].length type narrowed"),
    ("Result properties rated", GONE, "result.rated is gone"),
    ("Result properties rated type", "string", "result.rated type widened"),
    ("Result properties rated type", ["boolean", "null"], "result.rated type widened"),
    ("Result properties winner maximum", GONE, "winner maximum widened"),
    ("Result required", [], "result.winner is newly optional"),
    ("Fired properties shot", lambda shot: {"oneOf": [shot, {"type": "null"}]}, "shot type widened"),
    ("TimedOutEvent properties type enum", plus("late"), "type enum widened"),
    ("Game properties status description", "So far one of `waiting`.", "status lost the value firing"),
    ("Game properties created_at format", "date", "created_at format changed"),
    ("Rating properties wins", GONE, "ratings[].wins is gone"),
    ("GameEvent anyOf #5", GONE, "event shot_fired is gone"),
    ("AccountEvent anyOf #0", GONE, "event challenged is gone"),
    ("TimedOutEvent properties seat", GONE, "event timed_out.seat is gone"),
]


@pytest.mark.parametrize(("place", "value", "words"), BREAKS, ids=[words for *_, words in BREAKS])
def test_each_kind_of_break_is_caught(place, value, words):
    assert any(words in change for change in changes_after(place, value))


def test_an_event_that_leaves_a_union_with_a_discriminator_is_caught():
    fewer = json.loads(json.dumps(schema()))
    fewer["components"]["schemas"]["GameEvent"]["oneOf"].pop()
    changes = breaking_changes(schema(), fewer)
    assert {change.partition(" event ")[2] for change in changes} == {"timed_out is gone"}


def test_a_renamed_type_is_caught():
    renamed = json.loads(json.dumps(released()).replace('Turn"', 'Go"'))
    assert breaking_changes(released(), renamed) == ["the type Turn is gone"]


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("/new", {"get": {}}),
        ("/games get parameters", parameter()),
        ("/games get responses 431", {}),
        ("/games get summary", "Other words"),
        ("/me get security", plus({})),
        ("TableInput properties new", {"type": "string"}),
        ("TableInput properties ruleset enum", plus("salvo")),
        ("TableInput properties invite maxLength", GONE),
        ("ShipInput required", ["name"]),
        ("Result properties new", {"type": "string"}),
        ("Result properties winner type", "integer"),
        ("GameEvent anyOf", plus({"properties": {"type": {"enum": ["new"]}}})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_addition_is_no_break(place, value):
    assert changes_after(place, value) == []
