"""The JavaScript client has a method for every route, under the Python client's name for it."""

import json
import re
from typing import Any

import pytest
from seabattle_client import Client, errors

from tests.client_js.node import PACKAGE, node, run

# A chart is for writing bots. JavaScript takes `retryFor` as an option.
PYTHON_ONLY = {"chart", "retryFor"}
JAVASCRIPT_ONLY = {"live", "download", "serverNow", "secondsUntil", "beginOAuth", "finishOAuth"}


@pytest.fixture(scope="module")
def found() -> Any:
    return json.loads(run(node("routes.js")))


def test_every_operation_has_a_method(found: Any) -> None:
    paths = json.loads((PACKAGE.parent / "docs/openapi.json").read_text())["paths"]
    routes = {f"{method.upper()} {re.sub('{.*?}', 'ID', path)}" for path in paths for method in paths[path]}
    assert routes - {request for made in found["requests"].values() for request in made} == set()


def test_the_methods_have_the_python_clients_names(found: Any) -> None:
    public = [name for name in dir(Client) if not name.startswith("_")]
    in_camel_case = {re.sub("_(.)", lambda letter: letter[1].upper(), name) for name in public}
    assert found["requests"].keys() - JAVASCRIPT_ONLY == in_camel_case - PYTHON_ONLY


def test_so_do_the_errors(found: Any) -> None:
    assert found["errors"] == {kind.__name__: kind.code for kind in errors.ApiError.__subclasses__()}


def test_the_manual_names_every_method(found: Any) -> None:
    page = (PACKAGE.parent / "docs/building/javascript-client.md").read_text()
    assert [name for name in found["requests"] if not re.search(rf"`{name}[`(]", page)] == []
