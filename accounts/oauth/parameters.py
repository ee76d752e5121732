"""What the RFCs ask of a request's parameters, where the toolkit takes them as they come."""

import re

from django.http import QueryDict
from oauthlib.oauth2 import InvalidRequestError, UnsupportedGrantTypeError

from accounts.oauth import devices

TO_AUTHORIZE = (
    "client_id",
    "code_challenge",
    "code_challenge_method",
    "redirect_uri",
    "response_mode",
    "response_type",
    "scope",
    "state",
)
TO_START_DEVICE = ("client_id", "scope")
TO_EXCHANGE = (
    "client_id",
    "client_secret",
    "code",
    "code_verifier",
    "device_code",
    "grant_type",
    "redirect_uri",
)
TO_REVOKE = ("client_id", "client_secret", "token", "token_type_hint")

_PKCE = re.compile(r"[A-Za-z0-9._~-]{43,128}")


def known(given: QueryDict, names: tuple[str, ...]) -> QueryDict:
    """An unknown parameter is ignored, and an empty one counts as left out (RFC 6749, 3.1 and 3.2)."""
    kept = QueryDict(mutable=True)
    for name in names:
        if values := [value for value in given.getlist(name) if value]:
            kept.setlist(name, values)
    return kept


def check_once_each(given: QueryDict) -> None:
    for name, values in given.lists():
        if len(values) > 1:
            raise InvalidRequestError(f"Send {name} only once.")


def check_authorization(given: QueryDict) -> None:
    check_once_each(given)
    if given.get("code_challenge_method") != "S256":
        raise InvalidRequestError("code_challenge_method must be S256.")
    _check_pkce(given, "code_challenge")


def check_exchange(given: QueryDict) -> None:
    check_once_each(given)
    if "grant_type" not in given:
        raise InvalidRequestError("Send grant_type, in a form-encoded body.")
    if given["grant_type"] == "authorization_code":
        _check_pkce(given, "code_verifier")
    elif given["grant_type"] != devices.GRANT_TYPE:
        raise UnsupportedGrantTypeError(f"grant_type must be authorization_code or {devices.GRANT_TYPE}.")


def check_device_start(given: QueryDict) -> None:
    check_once_each(given)
    if "client_id" not in given:
        raise InvalidRequestError("Send client_id, in a form-encoded body.")


def _check_pkce(given: QueryDict, name: str) -> None:
    if not _PKCE.fullmatch(given.get(name, "")):
        raise InvalidRequestError(
            f"{name} must be 43 to 128 characters, each a letter, a digit or one of -._~"
        )
