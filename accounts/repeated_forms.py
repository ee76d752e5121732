"""A form that changes the session's key, and is sent twice, gets its first answer twice.

On a double click the browser drops the first answer, and the new key with it. The second request would
then find no session, and its code or old password already used.
"""

import time
from base64 import urlsafe_b64encode
from http.cookies import SimpleCookie
from typing import Any, NamedTuple

import orjson
from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from core.api.gateway import Handler
from core.redis_client import attempt, client

KEPT_SECONDS = 10
WAIT_SECONDS = 5
LOOK_EVERY = 0.05
UNDER_WAY = b""
FORM = "application/x-www-form-urlencoded"


class Slot(NamedTuple):
    """Where in Redis an answer is kept. It has a session's key, so only the same request can decrypt it."""

    key: str
    cipher: Fernet


def answer_alike(pages: Handler) -> Handler:
    """Goes before the sessions' middleware, which sets the cookie. Without Redis it does nothing."""

    def handle(request: HttpRequest) -> HttpResponse:
        # The token differs on each page that is drawn, so only the same form, filled in alike, matches.
        if (
            request.method != "POST"
            or request.content_type != FORM
            or b"csrfmiddlewaretoken=" not in request.body
        ):
            return pages(request)
        slot = _slot(request, request.COOKIES)
        if not attempt(lambda: client().set(slot.key, UNDER_WAY, nx=True, ex=KEPT_SECONDS)):
            return _first_answer(slot) or pages(request)
        response = pages(request)
        cookies = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
        session = settings.SESSION_COOKIE_NAME
        if cookies.get(session) in ("", request.COOKIES.get(session)):
            attempt(lambda: client().delete(slot.key))
        else:
            # A slower second click comes with the new cookies.
            _keep(response, slot, _slot(request, cookies))
        return response

    return handle


def _slot(request: HttpRequest, cookies: dict[str, str]) -> Slot:
    """Keyed, since the form may hold a password."""
    browser = [cookies.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
    sent = orjson.dumps([request.get_full_path(), *browser]) + request.body
    name, secret = (salted_hmac(f"{__name__} {use}", sent, algorithm="sha256") for use in ("name", "secret"))
    return Slot(f"form:{name.hexdigest()}", Fernet(urlsafe_b64encode(secret.digest())))


def _keep(response: HttpResponse, *slots: Slot) -> None:
    cookies = response.cookies.output(header="")
    answer = orjson.dumps([response.status_code, dict(response.headers), cookies, response.text])
    attempt(lambda: [client().set(key, cipher.encrypt(answer), ex=KEPT_SECONDS) for key, cipher in slots])


def _first_answer(slot: Slot) -> HttpResponse | None:
    deadline = time.monotonic() + WAIT_SECONDS
    kept: Any
    while (kept := attempt(lambda: client().get(slot.key))) == UNDER_WAY and time.monotonic() < deadline:
        time.sleep(LOOK_EVERY)
    if not kept:
        return None
    status, headers, cookies, page = orjson.loads(slot.cipher.decrypt(kept))
    response = HttpResponse(page, status=status, headers=headers)
    response.cookies = SimpleCookie(cookies)
    return response
