"""OAuth's device grant (RFC 8628): a person allows this program in a browser, and it sees no password."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from seabattle_client._decoding import decode, field_of
from seabattle_client._link import Link, parse
from seabattle_client._retries import Retries, is_temporary
from seabattle_client.errors import SeaBattleError, SignInRefused

GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code"
SLOW_DOWN_SECONDS = 5
_WHY = {
    "access_denied": "The sign-in was refused in the browser.",
    "expired_token": "The code was not confirmed in time. Start again.",
}


@dataclass(frozen=True, kw_only=True)
class DeviceCode:
    """Show the person `verification_uri` and `user_code`. `verification_uri_complete` has both."""

    user_code: str
    verification_uri: str
    verification_uri_complete: str
    expires_in: int


def device_token(link: Link, client_id: str, scope: str, show: Callable[[DeviceCode], object]) -> str:
    retries = Retries(link.retry_for)
    while True:
        try:
            started = _post(link, "device-authorization", client_id=client_id, scope=scope)
            break
        except SeaBattleError as error:
            retries.wait_or_raise(error)
    code = decode(DeviceCode, started)
    expires_at = time.monotonic() + code.expires_in
    show(code)
    poll = {"grant_type": GRANT_TYPE, "client_id": client_id, "device_code": field_of(started, "device_code")}
    return _await_answer(link, poll, field_of(started, "interval"), expires_at)


def _await_answer(link: Link, poll: dict[str, str], interval: float, expires_at: float) -> str:
    pause = interval
    while time.monotonic() + pause < expires_at:
        time.sleep(pause)
        try:
            return str(field_of(_post(link, "token", **poll), "access_token"))
        except SignInRefused as refusal:
            if refusal.error not in ("authorization_pending", "slow_down"):
                raise SignInRefused(refusal.error, _WHY.get(refusal.error, str(refusal))) from None
            pause = interval = interval + SLOW_DOWN_SECONDS * (refusal.error == "slow_down")
        except SeaBattleError as error:
            if not is_temporary(error):
                raise
            pause = max(interval + SLOW_DOWN_SECONDS, getattr(error, "retry_after", None) or 0)
    raise SignInRefused("expired_token", _WHY["expired_token"])


def _post(link: Link, endpoint: str, **form: str) -> Any:
    with link.open("POST", f"{link.url}/oauth/{endpoint}", form=form, anonymous=True) as response:
        return parse(response.read())
