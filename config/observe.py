"""Gives each request an id, a line in the log and a count in the metrics."""

import logging
import re
import secrets
import time
from bisect import bisect_left
from contextvars import copy_context

from django.http import HttpRequest, HttpResponse

from config.logs import request_id
from core import counters
from core.addresses import address_of, current_address
from core.api.gateway import Handler
from core.drafts import current_draft
from core.exchange import exchange_of

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_GIVEN_ID = re.compile(r"[A-Za-z0-9-]{8,64}")

logger = logging.getLogger("seabattle.requests")


def observe(handle: Handler) -> Handler:
    def observed(request: HttpRequest) -> HttpResponse:
        exchange = exchange_of(request)
        if exchange.request_id is None:
            given = request.META.get("HTTP_X_REQUEST_ID", "")
            exchange.request_id = given if _GIVEN_ID.fullmatch(given) else secrets.token_hex(8)
        marked, addressed = request_id.set(exchange.request_id), current_address.set(address_of(request))
        started = time.perf_counter()
        try:
            response = handle(request)
            response["X-Request-ID"] = exchange.request_id
            # Django would log a failure once more, with no id and with the address as it was sent.
            response._has_been_logged = True  # type: ignore[attr-defined]
            if draft := current_draft():
                context = copy_context()
                draft.record = lambda status: context.run(_record, request, started, status)
            elif not exchange.again:
                _record(request, started, response.status_code)
            return response
        finally:
            request_id.reset(marked)
            current_address.reset(addressed)

    return observed


def _record(request: HttpRequest, started: float, status: int) -> None:
    seconds = time.perf_counter() - started
    # The route's pattern, never the address as it was sent: a client may put a secret anywhere in that.
    match = request.resolver_match
    route = "/" + match.route.strip("^$").removesuffix("/?") if match else "other"
    method = request.method if request.method in METHODS else "other"
    counters.count("requests", route, method, str(status))
    counters.count("bucket", route, str(bisect_left(BUCKETS, seconds)))
    counters.count("seconds", route, by=seconds)
    if logger.isEnabledFor(logging.INFO):
        fields = {
            "method": method,
            "route": route,
            "game": match.kwargs.get("game_id") if match and status < 400 else None,
            "status": status,
            "ms": round(seconds * 1000, 1),
            "address": current_address.get(),
        }
        logger.info("request", extra={"fields": fields})
