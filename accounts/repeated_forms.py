"""A form that changes the session's key, and is sent twice, gets its first answer twice.

On a double click the browser drops the first answer, and the new key with it. The second request would
then find no session, and its code or old password already used.
"""

import time
from collections.abc import Callable
from http.cookies import SimpleCookie
from typing import Any

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from core.redis_client import attempt, client

KEPT_SECONDS = 10
WAIT_SECONDS = 5
LOOK_EVERY = 0.05
UNDER_WAY = b""
FORM = "application/x-www-form-urlencoded"

Handler = Callable[[HttpRequest], HttpResponse]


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
        key = _key(request, request.COOKIES)
        if not attempt(lambda: client().set(key, UNDER_WAY, nx=True, ex=KEPT_SECONDS)):
            return _first_answer(key) or pages(request)
        response = pages(request)
        cookies = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
        session = settings.SESSION_COOKIE_NAME
        if cookies.get(session) in ("", request.COOKIES.get(session)):
            attempt(lambda: client().delete(key))
        else:
            # A slower second click comes with the new cookies.
            _keep(response, key, _key(request, cookies))
        return response

    return handle


def _key(request: HttpRequest, cookies: dict[str, str]) -> str:
    """Keyed, since the form may hold a password."""
    browser = [cookies.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
    sent = orjson.dumps([request.get_full_path(), *browser]) + request.body
    return f"form:{salted_hmac(__name__, sent, algorithm='sha256').hexdigest()}"


def _keep(response: HttpResponse, *keys: str) -> None:
    cookies = response.cookies.output(header="")
    answer = orjson.dumps([response.status_code, dict(response.headers), cookies, response.text])
    attempt(lambda: [client().set(key, answer, ex=KEPT_SECONDS) for key in keys])


def _first_answer(key: str) -> HttpResponse | None:
    deadline = time.monotonic() + WAIT_SECONDS
    kept: Any
    while (kept := attempt(lambda: client().get(key))) == UNDER_WAY and time.monotonic() < deadline:
        time.sleep(LOOK_EVERY)
    if not kept:
        return None
    status, headers, cookies, page = orjson.loads(kept)
    response = HttpResponse(page, status=status, headers=headers)
    response.cookies = SimpleCookie(cookies)
    return response
