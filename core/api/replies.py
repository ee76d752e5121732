"""Plain values in, JSON replies out."""

from datetime import UTC, datetime
from typing import Any

import orjson
from django.http import HttpResponse

from core.problems import Problem
from core.shapes import stamp


def _encode(value: object) -> str:
    if isinstance(value, datetime):
        return stamp(value.astimezone(UTC))
    raise TypeError(f"{type(value)} is not JSON")


def to_json(document: Any) -> bytes:
    options = orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(document, default=_encode, option=options)


def reply(document: Any, status: int = 200) -> HttpResponse:
    return _response(document, status, {"Content-Type": "application/json"})


def problem_reply(problem: Problem) -> HttpResponse:
    return _response(problem.document(), problem.status, problem.headers())


def no_content() -> HttpResponse:
    response = HttpResponse(status=204)
    del response["Content-Type"]
    return response


def _response(document: Any, status: int, headers: dict[str, str]) -> HttpResponse:
    body = to_json(document)
    return HttpResponse(body, status=status, headers={**headers, "Content-Length": str(len(body))})
