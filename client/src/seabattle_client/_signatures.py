"""Checking that a call to a webhook came from the service, as Standard Webhooks specifies."""

import hmac
import re
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Protocol

from seabattle_client._decoding import decode, field_of
from seabattle_client._link import parse
from seabattle_client._models import Event
from seabattle_client.errors import SeaBattleError

_NEEDED = ("webhook-id", "webhook-timestamp", "webhook-signature")


class BadSignature(SeaBattleError):
    """The call was not signed with this secret, or not lately. Do not act on it."""


class Headers(Protocol):
    """Every web framework has a class of its own, and not all of them are mappings."""

    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_webhook(secret: str, headers: Headers, body: bytes | str, *, tolerance: float = 300) -> Event:
    """`body` must be just as it came. One signed over `tolerance` seconds from now may be a replay."""
    key = _key_of(secret)
    sent = {name.lower(): value for name, value in headers.items()}
    if missing := [name for name in _NEEDED if name not in sent]:
        raise BadSignature(f"The call has no {missing[0]} header.")
    message_id, timestamp, signatures = (str(sent[name]).strip() for name in _NEEDED)
    if not (message_id + signatures).isascii() or not re.fullmatch(r"[0-9]{1,12}", timestamp):
        raise BadSignature("The call's webhook headers are malformed.")
    content = body.encode(errors="replace") if isinstance(body, str) else body
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + content, "sha256")
    expected = f"v1,{b64encode(digest).decode()}"
    if not any(hmac.compare_digest(expected, signature) for signature in signatures.split()):
        raise BadSignature("The signature does not fit this secret and this body.")
    if abs(time.time() - int(timestamp)) > tolerance:
        raise BadSignature(f"The call was signed more than {tolerance:g} s from now. Check the clock.")
    event = parse(content)
    field_of(event, "type")
    return decode(Event, {**event, "data": event})


def _key_of(secret: str) -> bytes:
    """An empty key, as from a setting that was forgotten, would let anyone sign."""
    try:
        key = b64decode(secret.strip().removeprefix("whsec_"), validate=True)
    except ValueError:
        key = b""
    if not key:
        raise ValueError("That is not a webhook's secret, which is whsec_ and then base64.")
    return key
