"""An error of the API, as an RFC 9457 problem with a stable `code`."""

from collections.abc import Sequence
from datetime import datetime
from http import HTTPStatus
from typing import Annotated, NamedTuple, NotRequired, TypedDict

from core.shapes import Timestamp, stamp

CONTENT_TYPE = "application/problem+json"
MAX_BODY_BYTES = 64 * 1024
MAX_HEAD_BYTES = 32 * 1024


class Meaning(NamedTuple):
    status: int
    detail: str


# Those that any route may give. Each subject's `problems.py` adds its own.
CODES = {
    "malformed_json": Meaning(400, "The body is not valid JSON."),
    "bad_request": Meaning(400, "The request's address or headers could not be read."),
    "not_authenticated": Meaning(401, "Send a valid token as `Authorization: Bearer <token>`."),
    "missing_scope": Meaning(403, "This token lacks the scope for that. Make one that has it."),
    "suspended": Meaning(403, "This account is suspended. Ask the service's operator."),
    "not_found": Meaning(404, "There is nothing here that you can see. Check the address."),
    "method_not_allowed": Meaning(405, "Use one of the methods in the Allow header."),
    "request_timeout": Meaning(408, "The body did not arrive in time. Send the request again."),
    "cursor_expired": Meaning(410, "Those events are no longer kept, or not yet written."),
    "too_large": Meaning(413, f"Send a body of at most {MAX_BODY_BYTES // 1024} KiB."),
    "invalid": Meaning(422, "Correct what `errors` lists."),
    "upgrade_required": Meaning(
        426, "This address is a WebSocket. If you opened it as one, a proxy has dropped the Upgrade header."
    ),
    "rate_limited": Meaning(429, "Wait for `retry_after` seconds, then try again."),
    "headers_too_large": Meaning(431, f"Send at most {MAX_HEAD_BYTES // 1024} KiB of address and headers."),
    "internal_error": Meaning(500, "Something went wrong on our side, and has been logged. Try again."),
    "unavailable": Meaning(503, "The service cannot answer just now. Try again shortly."),
}


class FieldError(TypedDict):
    field: Annotated[str, "A path such as `ships[2].start`. Empty for the body as a whole."]
    code: str
    detail: str


class ProblemJson(TypedDict):
    """An error, as in RFC 9457. Act on `code`, and show `detail` to people."""

    type: str
    title: str
    status: int
    code: Annotated[str, "Stable. New codes may be added."]
    detail: Annotated[str, "What went wrong, and what to do."]
    errors: NotRequired[list[FieldError]]
    limit: NotRequired[Annotated[str, "The name of the limit that was reached."]]
    retry_after: NotRequired[Annotated[int, "Seconds, as in `Retry-After`."]]
    until: NotRequired[Annotated[Timestamp, "When a suspension ends, if it has an end."]]


class Problem(Exception):
    def __init__(
        self,
        code: str,
        detail: str | None = None,
        *,
        errors: Sequence[FieldError] = (),
        limit: str | None = None,
        retry_after: int | None = None,
        until: datetime | None = None,
    ) -> None:
        self.code = code
        self.status = CODES[code].status
        self.detail = detail or CODES[code].detail
        self.errors = errors
        self.limit = limit
        self.retry_after = retry_after
        self.until = until
        super().__init__(self.detail)

    def document(self) -> ProblemJson:
        title = HTTPStatus(self.status).phrase
        document = ProblemJson(
            type="about:blank", title=title, status=self.status, code=self.code, detail=self.detail
        )
        if self.errors:
            document["errors"] = list(self.errors)
        if self.limit:
            document["limit"] = self.limit
        if self.retry_after:
            document["retry_after"] = self.retry_after
        if self.until:
            document["until"] = stamp(self.until)
        return document

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": CONTENT_TYPE}
        if self.status == HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        if self.status == HTTPStatus.UPGRADE_REQUIRED:
            headers["Upgrade"] = "websocket"
        if self.retry_after:
            headers["Retry-After"] = str(self.retry_after)
        return headers


def bad_input(errors: Sequence[FieldError], code: str = "invalid") -> Problem:
    first = errors[0]
    detail = f"{first['field']}: {first['detail']}" if first["field"] else first["detail"]
    if len(errors) > 1:
        detail += f" `errors` lists {len(errors) - 1} more."
    return Problem(code, detail, errors=errors)


def bad_field(field: str, code: str, detail: str) -> Problem:
    return bad_input([{"field": field, "code": code, "detail": detail}])


def unavailable() -> Problem:
    return Problem("unavailable", retry_after=1)
