"""Every error that the API gives, as an RFC 9457 problem with a stable `code`."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated, NamedTuple, NotRequired, TypedDict

CONTENT_TYPE = "application/problem+json"
MAX_BODY_BYTES = 64 * 1024
MAX_HEAD_BYTES = 32 * 1024


class Meaning(NamedTuple):
    status: int
    detail: str


CODES = {
    "malformed_json": Meaning(400, "The body is not valid JSON."),
    "bad_request": Meaning(400, "The request's address or headers could not be read."),
    "not_authenticated": Meaning(401, "Send a valid token as `Authorization: Bearer <token>`."),
    "invalid_credentials": Meaning(401, "The username or the password is wrong."),
    "not_a_player": Meaning(403, "Only this game's players can do that."),
    "not_invited": Meaning(403, "Only the account that was challenged can do that."),
    "challenge_refused": Meaning(403, "That player does not accept this challenge."),
    "missing_scope": Meaning(403, "This token lacks the scope for that. Make one that has it."),
    "account_required": Meaning(403, "Guests cannot do that. Sign up with this token to keep your games."),
    "suspended": Meaning(403, "This account is suspended. Ask the service's operator."),
    "sign_ups_closed": Meaning(403, "This site takes no sign-ups. Ask its operator."),
    "guests_off": Meaning(403, "This site has no guests. Sign in, or sign up."),
    "not_organiser": Meaning(403, "Only the tournament's organiser can do that."),
    "wrong_kind": Meaning(403, "This tournament is not for your kind of account."),
    "entry_refused": Meaning(403, "You cannot enter this tournament. Ask its organiser."),
    "staff_only": Meaning(403, "Only staff can do that."),
    "not_found": Meaning(404, "There is nothing here that you can see. Check the address."),
    "method_not_allowed": Meaning(405, "Use one of the methods in the Allow header."),
    "request_timeout": Meaning(408, "The body did not arrive in time. Send the request again."),
    "not_your_turn": Meaning(409, "Wait for your opponent's shot."),
    "already_fired": Meaning(409, "You have fired at that square. Choose another."),
    "stale_shot": Meaning(409, "That is not the number of the next shot. Read the game again."),
    "wrong_phase": Meaning(409, "The game is not at the stage for that. Check its status."),
    "game_over": Meaning(409, "This game has ended. Start another."),
    "not_slow": Meaning(409, "Only a slow game takes a plan."),
    "already_ready": Meaning(409, "A fleet cannot change after ready."),
    "table_full": Meaning(409, "Both seats are taken. Join another table."),
    "username_taken": Meaning(409, "That username is taken. Choose another."),
    "too_many_games": Meaning(409, "You have too many live games. Finish or leave one."),
    "too_many_tokens": Meaning(409, "You have too many tokens. Revoke one."),
    "too_many_apps": Meaning(409, "You have too many apps. Delete one."),
    "too_many_webhooks": Meaning(409, "You have too many webhooks. Delete one."),
    "too_many_blocks": Meaning(409, "You have blocked too many players. Unblock one."),
    "too_many_follows": Meaning(409, "You follow too many players. Drop one."),
    "too_many_tournaments": Meaning(409, "You have too many tournaments. Finish or cancel one."),
    "tournament_full": Meaning(409, "Every place in this tournament is taken."),
    "too_few_entrants": Meaning(409, "A tournament needs two entrants to start. Wait for more."),
    "cursor_expired": Meaning(410, "Those events are no longer kept, or not yet written."),
    "link_expired": Meaning(410, "This link is incomplete, used or out of date. Ask for a new one."),
    "too_large": Meaning(413, f"Send a body of at most {MAX_BODY_BYTES // 1024} KiB."),
    "invalid": Meaning(422, "Correct what `errors` lists."),
    "invalid_square": Meaning(422, "Name a square by its column's letter and its row's number, like B3."),
    "illegal_fleet": Meaning(422, "The fleet breaks the rules: see `errors`."),
    "idempotency_mismatch": Meaning(422, "That Idempotency-Key came with another request. Use a new key."),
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


class Problem(Exception):
    def __init__(
        self,
        code: str,
        detail: str | None = None,
        *,
        errors: Sequence[FieldError] = (),
        limit: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        self.code = code
        self.status = CODES[code].status
        self.detail = detail or CODES[code].detail
        self.errors = errors
        self.limit = limit
        self.retry_after = retry_after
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
        return document

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": CONTENT_TYPE}
        if self.status == HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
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
