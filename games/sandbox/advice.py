"""What a refusal says about the client that got it, and the page of the manual that puts it right."""

from typing import Annotated, TypedDict

RETRIES = "/docs/building/api.md#retries"
STREAMS = "/docs/building/api.md#streams"
ERRORS = "/docs/building/api.md#errors"
RULES = "/docs/playing/rules.md"


class Advice(TypedDict):
    text: str
    page: Annotated[str, "A page of the manual, on this service."]


_SEND_THE_NUMBER = "Send `turn.number` as each shot's `number`, so that a repeat is known for one."
_BY_CODE = {
    "not_authenticated": (
        "Send `Authorization: Bearer` and the token. Do not try the same token again.",
        ERRORS,
    ),
    "not_your_turn": (f"Fire only when `turn.seat` is `you`. {_SEND_THE_NUMBER}", RETRIES),
    "already_fired": (f"The opponent's `waters` show where you have fired. {_SEND_THE_NUMBER}", RETRIES),
    "stale_shot": ("The game has moved on, and this shot was not fired. Read the game again.", RETRIES),
    "wrong_phase": (
        "Look at the game's `status` first. Declare ready in `placing`, and fire in `firing`.",
        RULES,
    ),
    "already_ready": ("A fleet is fixed once it is ready. Read the game first: it may have begun.", RULES),
    "game_over": ("A game can end at any moment, even in your turn. Read its `result`, and stop.", STREAMS),
    "cursor_expired": (
        "Give as `after` the `id` of the last event that you had, from this same log.",
        STREAMS,
    ),
    "rate_limited": ("Nothing was done. Wait for `Retry-After` seconds, and send it again.", RETRIES),
    "unavailable": (
        "It may or may not have been done. Wait, and send it again with the same `number`.",
        RETRIES,
    ),
}


def advice_on(code: str) -> Advice:
    text, page = _BY_CODE.get(code, ("Change the request, since the same one will fail again.", ERRORS))
    return {"text": text, "page": page}
