"""Publishes each `Operation` as OpenAPI."""

import inspect
from collections import defaultdict
from typing import Any

import orjson
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse

from core.api.callers import Scope
from core.api.inputs import Choice, Input
from core.api.routes import Operation, Route
from core.api.serializers import serializer_for
from core.problems import CODES, CONTENT_TYPE, Problem, ProblemJson

_EVERYWHERE = (
    "bad_request",
    "not_authenticated",
    "method_not_allowed",
    "suspended",
    "rate_limited",
    "headers_too_large",
    "internal_error",
    "unavailable",
)
_WITH_A_BODY = ("malformed_json", "request_timeout", "too_large", "invalid")
_RETRY_AFTER = OpenApiParameter(
    "Retry-After", int, OpenApiParameter.HEADER, description="Seconds to wait.", response=[429, 503]
)
_PREFER = OpenApiParameter(
    "Prefer",
    str,
    OpenApiParameter.HEADER,
    description="With `return=minimal`, a shot is answered with `shot` alone.",
)


class RouteSchema(AutoSchema):
    view: Any

    @property
    def operation(self) -> Operation:
        operation: Operation = self.view.operation_for(self.method)
        return operation

    def get_operation_id(self) -> str:
        return self.operation.name

    def get_tags(self) -> list[str]:
        return [self.view.tag]

    def get_summary(self) -> str:
        return self._docstring().partition("\n")[0].rstrip(".")

    def get_description(self) -> str:  # type: ignore[override]
        access = self.operation.access
        needs = f"Needs the `{access}` scope." if isinstance(access, Scope) else f"Open to {access.value}."
        return "\n\n".join(filter(None, [self._docstring().partition("\n")[2].strip(), needs]))

    def get_auth(self) -> list[Any]:
        access = self.operation.access
        ways: list[Any] = [{"token": []}]
        if access is not Scope.ACCOUNT:
            ways.append({"oauth": [access.value] if isinstance(access, Scope) else []})
        return ways if self.operation.needs_token else [*ways, {}]

    def get_override_parameters(self) -> list[Any]:
        return [*filter(None, [self.operation.query]), *self.operation.headers, _PREFER, _RETRY_AFTER]

    def get_response_serializers(self) -> Any:
        replies: dict[tuple[int, str], Any] = {
            key if isinstance(key, tuple) else (key, "application/json"): shape and serializer_for(shape)
            for key, shape in self.operation.replies.items()
        }
        for status, codes in sorted(self._errors().items()):
            replies[status, CONTENT_TYPE] = OpenApiResponse(
                serializer_for(ProblemJson),
                description=", ".join(f"`{code}`" for code in codes),
                examples=[
                    OpenApiExample(code, Problem(code).document(), media_type=CONTENT_TYPE) for code in codes
                ],
            )
        return replies

    def _get_request_body(self, direction: Any = "request") -> Any:
        # The library's own gives DELETE no body, but deleting an account takes a password.
        if self.operation.body is None:
            return None
        describe: Any = self._get_request_for_media_type
        schema, required = describe(self.operation.body, direction)
        return {"required": required, "content": {"application/json": {"schema": schema}}}

    def _map_serializer_field(self, field: Any, direction: Any, bypass_extensions: bool = False) -> Any:
        schema = super()._map_serializer_field(field, direction, bypass_extensions)  # type: ignore[no-untyped-call]
        if isinstance(field, Choice) and field.grows:
            # Generators close an `enum`, even as one half of an `anyOf`. This they leave as a string.
            del schema["enum"], schema["x-spec-enum-id"]
            schema["x-extensible-enum"] = list(field.choices)
            so_far = f"So far one of {', '.join(f'`{value}`' for value in field.choices)}."
            schema["description"] = f"{schema.get('description', '')} {so_far}".strip()
        return schema

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if not isinstance(serializer, Input):
            return schema
        # Stock generators take a field with a `default` to be always there, and would make callers send it.
        for field in schema.get("properties", {}).values():
            if "default" in field:
                default = f"By default `{orjson.dumps(field.pop('default')).decode()}`."
                field["description"] = f"{field.get('description', '')} {default}".strip()
        return {**schema, "additionalProperties": False}

    def _docstring(self) -> str:
        return inspect.getdoc(getattr(self.view, self.method.lower())) or ""

    def _errors(self) -> dict[int, list[str]]:
        operation = self.operation
        codes = [*operation.errors, *_EVERYWHERE]
        codes += ["missing_scope"] if isinstance(operation.access, Scope) else []
        codes += ["not_found"] if "{" in self.path else []
        codes += ["invalid"]
        codes += _WITH_A_BODY if self.method != "GET" else []
        by_status = defaultdict(list)
        for code in dict.fromkeys(codes):
            by_status[CODES[code].status].append(code)
        return by_status


def schema_of(serializer: Any) -> dict[str, Any]:
    """For a shape that no route has, and that holds no other."""
    inspector = RouteSchema()
    inspector.view = Route(request=None)
    schema: dict[str, Any] = inspector._map_basic_serializer(serializer(), "response")
    return schema
