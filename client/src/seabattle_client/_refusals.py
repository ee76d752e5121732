"""The exception for a reply that is not a success."""

import math
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import httpx

from seabattle_client import errors
from seabattle_client._decoding import decode

# A timer, the opponent or staff acted while the player was thinking.
OVERTAKEN = (errors.StaleShot, errors.GameOver, errors.AlreadyReady)

_BY_CODE = {kind.code: kind for kind in errors.ApiError.__subclasses__()}
# A proxy in front of the service gives these with a page of its own.
_FROM_PROXIES = {429: "rate_limited", 502: "unavailable", 503: "unavailable", 504: "unavailable"}


def refusal(response: httpx.Response) -> errors.SeaBattleError:
    status = response.status_code
    try:
        problem = response.json()
    except ValueError:
        problem = None
    if not (isinstance(problem, dict) and isinstance(problem.get("code"), str)):
        answered = f"{response.url} answered {status}"
        if response.has_redirect_location:
            return errors.BadReply(f"{answered}, and points to {response.headers['Location']}. Use that.")
        if status not in _FROM_PROXIES:
            return errors.BadReply(f"{answered}, and not as Sea Battle does. Check the address.")
        problem = {"code": _FROM_PROXIES[status], "detail": f"{answered} {HTTPStatus(status).phrase}."}
    error = _BY_CODE.get(problem["code"], errors.ApiError)(problem.get("detail", problem["code"]))
    error.code, error.status, error.limit = problem["code"], status, problem.get("limit")
    error.errors = tuple(decode(errors.FieldError, entry) for entry in problem.get("errors") or ())
    error.retry_after = _seconds(response.headers.get("Retry-After", ""))
    return error


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - datetime.now(UTC).timestamp()
        except ValueError:
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
