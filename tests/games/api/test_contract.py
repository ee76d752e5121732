"""The schema, the reference, and what holds for every route."""

import re

import pytest
from jsonschema_rs import ValidationError
from openapi_spec_validator import validate

from games.api import index as rulesets
from tests.support.contract import check, check_shape, operations, schema
from tests.support.players import ok, problem

ORIGIN = {"Origin": "https://client.example"}


def test_the_schema_is_valid_openapi_3_1(api):
    served = ok(api.http.get("/api/schema"))
    validate(served)
    assert (served["openapi"], served) == ("3.1.0", schema())


def test_every_body_has_an_example_that_fits_its_schema():
    for operation in operations().values():
        assert operation["summary"]
        for part in (operation.get("requestBody", {}), *operation["responses"].values()):
            for content in part.get("content", {}).values():
                examples = [each["value"] for each in content.get("examples", {}).values()] or [
                    content["example"]
                ]
                for example in examples:
                    check(example, content["schema"])


def test_the_check_of_replies_notices_a_difference(ada):
    game = ada.look(ada.create())
    for wrong in ({"extra": 1}, {"you": "0"}, {"ruleset": "new"}, {"created_at": "2026-01-01T00:00:00Z"}):
        with pytest.raises(ValidationError):
            check_shape(game | wrong, "Game")


def test_replies_leave_room_for_new_fields_and_for_new_values_of_what_may_grow():
    closed = set()
    for name, component in schema()["components"]["schemas"].items():
        if not name.endswith("Input"):
            assert component.get("additionalProperties") is not False
            closed |= {key for key, field in component.get("properties", {}).items() if "enum" in field}
    switches = {"guests", "visitors", "maintenance"}
    assert closed == {"type", "status", "result", "direction", "pace", "visibility", *switches}


def test_an_app_is_offered_every_route_but_those_of_the_account_scope():
    for operation in operations().values():
        scopes = re.findall(r"Needs the `(\w+)` scope", operation["description"])
        offered = [way["oauth"] for way in operation["security"] if "oauth" in way]
        assert offered == ([] if scopes == ["account"] else [scopes])


def test_the_reference_loads_nothing_from_elsewhere(api):
    page = api.http.get("/api/docs").text
    sources = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(sources) >= 3
    assert all(re.match("/(static|api)/", source) for source in sources)


def test_every_route_passes_the_cors_preflight_and_its_errors_can_be_read(api):
    wanted = {"authorization", "content-type", "idempotency-key", "last-event-id"}
    for method, template in [*operations(), ("GET", "/api/v1/no/such/route"), ("GET", "/api/schema")]:
        for path in (re.sub(r"\{\w+\}", "x", template), re.sub(r"\{\w+\}", "x", template) + "/"):
            asked = {
                "Access-Control-Request-Method": method,
                "Access-Control-Request-Headers": ", ".join(wanted),
            }
            allowed = api.http.options(path, headers={**ORIGIN, **asked})
            assert (allowed.status_code, allowed.headers["Access-Control-Allow-Origin"]) == (200, "*")
            assert method in allowed.headers["Access-Control-Allow-Methods"]
            assert wanted <= set(allowed.headers["Access-Control-Allow-Headers"].split(", "))

            refused = api.http.request(method, path, headers={**ORIGIN, "Authorization": "Bearer wrong"})
            assert refused.headers["Access-Control-Allow-Origin"] == "*"
            assert "Retry-After" in refused.headers["Access-Control-Expose-Headers"]
            assert not refused.is_redirect
            assert "set-cookie" not in refused.headers


def test_a_wrong_method_is_a_problem_that_names_the_right_ones(api):
    response = api.request("PATCH", "/games")
    assert (problem(response), response.headers["Allow"]) == ((405, "method_not_allowed"), "GET, HEAD, POST")


def test_a_fault_of_ours_is_a_problem_that_gives_nothing_away(api, monkeypatch, caplog):
    monkeypatch.setattr(rulesets, "describe", lambda _: 1 / 0)
    api.http.event_hooks = {}
    response = api.get("/rulesets")
    assert (problem(response), response.headers["Content-Type"]) == (
        (500, "internal_error"),
        "application/problem+json",
    )
    check_shape(response.json(), "Problem")
    assert "ZeroDivisionError" in caplog.text
    assert "division" not in response.text
