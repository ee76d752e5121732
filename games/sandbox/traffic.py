"""What a token has asked for and been told lately."""

from collections import deque
from datetime import datetime
from itertools import count
from typing import Annotated, Any, NotRequired, TypedDict

import orjson
from django.utils import timezone

from core.problems import ProblemJson
from core.shapes import Schema, closed_enum
from games.sandbox.advice import Advice

KEPT = 2000


class TrafficEntry(TypedDict):
    """A request as it arrives, its reply, an event of its stream, or a fault that it meets."""

    number: Annotated[int, "1, 2, 3 and so on."]
    at: Annotated[datetime, "By the machine's clock."]
    kind: Annotated[str, closed_enum(["request", "reply", "event", "fault"])]
    request: Annotated[int | None, "The `number` of the request that it belongs to, if any."]
    method: NotRequired[str]
    path: NotRequired[Annotated[str, "With its query."]]
    socket: NotRequired[Annotated[bool, "Whether the request came on a WebSocket."]]
    body: NotRequired[Annotated[Any, Schema(), "The request's, as JSON or else as text; or the event."]]
    status: NotRequired[int]
    problem: NotRequired[ProblemJson]
    advice: NotRequired[Advice]
    fault: NotRequired[str]


class Traffic:
    def __init__(self) -> None:
        self._entries: deque[TrafficEntry] = deque(maxlen=KEPT)
        self._numbers = count(1)

    def note(self, kind: str, request: int | None = None, **fields: Any) -> int:
        entry: Any = {"number": next(self._numbers), "at": timezone.now(), "kind": kind, "request": request}
        self._entries.append(entry | fields)
        return int(entry["number"])

    def after(self, number: int) -> list[TrafficEntry]:
        return [entry for entry in self._entries.copy() if entry["number"] > number]


def readable(body: bytes) -> Any:
    try:
        return orjson.loads(orjson.dumps(orjson.loads(body or b"null")))
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return body.decode(errors="replace")
