"""What each side may send. The client's messages are checked by these, and all are published from them."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal, NotRequired, TypedDict
from urllib.parse import urlsplit

import orjson
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.api.inputs import Choice, Input, Text, WholeNumber, read
from core.problems import Problem, ProblemJson, bad_field
from core.shapes import Event, Schema

PATH = "/api/v1/socket"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
MAX_ID_LENGTH = 64
MAX_PATH_LENGTH = 8000
MAX_HEADERS = 20
# The headers that routes read. Others are ignored, as they are over HTTP.
PASSED_ON = ("idempotency-key", "prefer", "x-request-id")

Id = int | str
_ID = Schema({"oneOf": [{"type": "integer"}, {"type": "string", "maxLength": MAX_ID_LENGTH}]})
_HEADER_VALUE = re.compile(r"[ -~]*")


def id_of(message: Any) -> Id | None:
    """Its id, if it has one that can be sent back."""
    given = message.get("id") if isinstance(message, dict) else None
    if isinstance(given, float) and given.is_integer() and abs(given) <= 2**53:
        return int(given)  # Some game engines have no other kind of number.
    return given if type(given) is int or (isinstance(given, str) and len(given) <= MAX_ID_LENGTH) else None


@extend_schema_field(dict(_ID))
class IdField(serializers.Field[Id, Any, Id, Any]):
    default_error_messages = {
        "invalid": f"Send a whole number, or a string of at most {MAX_ID_LENGTH} characters."
    }

    def to_internal_value(self, data: Any) -> Id:
        if (given := id_of({"id": data})) is None:
            self.fail("invalid")
        return given


class PathField(Text):
    """Gives the path and the query. A list's `next` is a whole address, and can be sent as it is."""

    default_error_messages = {"not_a_path": "Send a path that begins with /, such as /games."}

    def __init__(self, help_text: str) -> None:
        super().__init__(max_length=MAX_PATH_LENGTH, help_text=help_text)

    def to_internal_value(self, data: Any) -> str:
        try:
            parts = urlsplit(super().to_internal_value(data))
        except ValueError:
            self.fail("not_a_path")
        if not parts.path.startswith("/") or (parts.netloc and not parts.scheme):
            self.fail("not_a_path")
        return f"{parts.path}?{parts.query}"


class BodyField(serializers.JSONField):
    """It has just been parsed, so there is no need to check that it is JSON."""

    def to_internal_value(self, data: Any) -> Any:
        return data


class HeadersField(serializers.DictField):
    default_error_messages = {"too_many": f"Send at most {MAX_HEADERS} headers."}

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and len(data) > MAX_HEADERS:
            self.fail("too_many")
        return super().to_internal_value(data)


class HelloMessage(Input):
    """The first message. The socket acts as this token's owner for as long as it is open."""

    type = Choice(["hello"])
    token = Text(required=False, allow_blank=True, help_text="With none, you are a visitor.")


class RequestMessage(Input):
    """Calls a route of the API. One `reply` answers it."""

    type = Choice(["request"])
    id = IdField(help_text="Yours to choose. It is free again after its reply.")
    method = Choice(METHODS, synonyms={method.lower(): method for method in METHODS})
    path = PathField("Under /api/v1, with any query, such as `/games?limit=5`.")
    body = BodyField(required=False)
    headers = HeadersField(
        child=Text(allow_blank=True, max_length=MAX_PATH_LENGTH),
        required=False,
        help_text="`Prefer`, `Idempotency-Key` or `X-Request-ID`.",
    )

    def validate_headers(self, given: dict[str, str]) -> dict[str, str]:
        headers = {name.lower(): value for name, value in given.items()}
        if "authorization" in headers:
            raise serializers.ValidationError("A socket has one token, which goes in its hello.")
        headers = {name: headers[name] for name in PASSED_ON if name in headers}
        if not all(map(_HEADER_VALUE.fullmatch, headers.values())):
            raise serializers.ValidationError("A header's value is one line of ASCII.")
        return headers


class FollowMessage(Input):
    """Follows a log. A `reply` answers it, and if that is 200, each event comes in order and once."""

    type = Choice(["follow"])
    id = IdField(help_text="Yours to choose. It is free again when the follow has ended.")
    path = PathField("`/games/{id}/events` or `/me/events`, with any query.")
    after = WholeNumber(min_value=0, required=False, help_text="Give the events above this number.")

    def validate_path(self, path: str) -> str:
        if not path.partition("?")[0].rstrip("/").endswith("/events"):
            raise serializers.ValidationError("Follow /games/{id}/events or /me/events.")
        return path


class UnfollowMessage(Input):
    """Ends a follow, or gives up on a request's reply. It has no answer."""

    type = Choice(["unfollow"])
    id = IdField()


class PingMessage(Input):
    """Asks for a `pong`, to learn whether the connection is alive."""

    type = Choice(["ping"])


FROM_CLIENT: dict[str, type[Input]] = {
    "hello": HelloMessage,
    "request": RequestMessage,
    "follow": FollowMessage,
    "unfollow": UnfollowMessage,
    "ping": PingMessage,
}


def parse(data: str | bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise Problem("malformed_json", f"The message is not valid JSON: {error}.") from None


def check(message: Any) -> dict[str, Any]:
    if not isinstance(message, dict):
        raise bad_field("", "invalid", "Send a JSON object.")
    kind = message.get("type")
    if not isinstance(kind, str) or kind not in FROM_CLIENT:
        raise bad_field("type", "invalid_choice", f"Choose one of: {', '.join(FROM_CLIENT)}.")
    return read(FROM_CLIENT[kind], message)


class WelcomeMessage(TypedDict):
    """Answers `hello`."""

    type: Literal["welcome"]
    server_time: datetime


class ReplyMessage(TypedDict):
    """What the route answers over HTTP. A second one for a follow is the refusal that has ended it."""

    type: Literal["reply"]
    id: Annotated[Id, _ID]
    status: int
    headers: NotRequired[Annotated[dict[str, str], "Those that tell you something. Names are in lower case."]]
    body: Annotated[Any, Schema(), "Null if there is none, and a string if it is not JSON."]


class EventMessage(TypedDict):
    """The next event of a follow. A game's follow ends with `game_ended`."""

    type: Literal["event"]
    id: Annotated[Id, _ID]
    event: Annotated[
        Event, Schema(anyOf=[{"$ref": f"#/components/schemas/{log}Event"} for log in ("Game", "Account")])
    ]


class ProblemMessage(TypedDict):
    """Refuses a message that has no `id`, or says why the socket is about to close."""

    type: Literal["problem"]
    body: Annotated[ProblemJson, Schema({"$ref": "#/components/schemas/Problem"})]


class PongMessage(TypedDict):
    """Answers `ping`."""

    type: Literal["pong"]
    server_time: datetime


FROM_SERVICE: dict[str, Any] = {
    "welcome": WelcomeMessage,
    "reply": ReplyMessage,
    "event": EventMessage,
    "problem": ProblemMessage,
    "pong": PongMessage,
}
