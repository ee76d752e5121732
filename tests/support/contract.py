"""Holds every reply that a test sees to the published schema."""

import json
import re
from functools import cache

import orjson
from jsonschema_rs import Draft202012Validator

from core.websocket.messages import PATH
from games.api import staff_schema
from games.api.schema import STAFF, document

MILLISECONDS_UTC = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
FORMATS = {"date-time": lambda text: bool(MILLISECONDS_UTC.fullmatch(text))}


@cache
def schema(for_staff=False):
    return orjson.loads(_document(for_staff))


def _document(for_staff):
    return staff_schema.document() if for_staff else document()


@cache
def operations(for_staff=False):
    return {
        (method.upper(), path): operation
        for path, methods in schema(for_staff)["paths"].items()
        for method, operation in methods.items()
    }


def with_closed_enums(for_staff=False):
    """The schema, with each set that may grow held to the values that it lists."""

    def close(part):
        if known := part.get("x-extensible-enum"):
            part["enum"] = [*known, None] if "null" in part["type"] else known
        return part

    return json.loads(_document(for_staff), object_hook=close)


@cache
def _closed_components(for_staff=False):
    """Stricter than what we publish: a field or a value that the schema lacks is a fault of ours."""
    components = with_closed_enums(for_staff)["components"]
    for component in components["schemas"].values():
        if "properties" in component:
            component["additionalProperties"] = False
    return components


@cache
def _validator(wanted, for_staff=False):
    return Draft202012Validator(
        {**orjson.loads(wanted), "components": _closed_components(for_staff)},
        formats=FORMATS,
        validate_formats=True,
    )


def check(value, wanted, for_staff=False):
    _validator(orjson.dumps(wanted), for_staff).validate(value)


def check_shape(value, name, for_staff=False):
    check(value, {"$ref": f"#/components/schemas/{name}"}, for_staff)


@cache
def _routes(method, for_staff):
    return [
        (re.compile(re.sub(r"\{\w+\}", "[^/]+", template)), operation)
        for (known_method, template), operation in operations(for_staff).items()
        if known_method == method
    ]


def _operation(method, path):
    path = path.rstrip("/")
    routes = _routes(method, path.startswith(STAFF))
    return next((operation for route, operation in routes if route.fullmatch(path)), None)


def check_reply(response):
    request = response.request
    kind = response.headers.get("content-type", "").partition(";")[0]
    if not request.url.path.startswith("/api/v1") or request.method in ("OPTIONS", "HEAD"):
        return
    operation = _operation(request.method, request.url.path)
    if request.url.path == PATH:  # AsyncAPI describes the socket, and plain HTTP is refused there.
        response.read()
        check_shape(response.json(), "Problem")
        return
    if operation is None:
        response.read()
        routed = any(
            _operation(method, request.url.path) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        )
        assert (kind, response.status_code) == ("application/problem+json", 405 if routed else 404)
        check_shape(response.json(), "Problem")
        return

    name = operation["operationId"]
    documented = operation["responses"].get(str(response.status_code))
    assert documented, f"{name} does not document {response.status_code}: {response.read()}"
    if "$ref" in documented:
        documented = schema(for_staff=True)["components"]["responses"][documented["$ref"].rpartition("/")[2]]
    if response.status_code == 204:
        assert not response.read()
    elif kind in ("text/event-stream", "application/x-ndjson", "text/csv"):
        assert kind in documented["content"]
    else:
        response.read()
        content = documented["content"][kind]
        if response.headers.get("Preference-Applied") == "return=minimal":
            assert response.json().keys() == {"shot"}
            check_shape(response.json()["shot"], "Shot")
            return
        check(response.json(), content["schema"], request.url.path.startswith(STAFF))
        if response.is_error:
            assert response.status_code != 500, response.text
            codes = [example["value"]["code"] for example in content["examples"].values()]
            assert response.json()["code"] in codes, f"{name} does not document {response.text}"


def path_of(template, **ids):
    """Under /api/v1. A parameter that is not given is a name that nothing has."""
    return re.sub(r"\{(\w+)\}", lambda found: ids.get(found[1], "none"), template.removeprefix("/api/v1"))
