"""Takes API requests straight to their views, past the middleware that pages need."""

import logging
from collections.abc import Callable
from functools import lru_cache

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, ResolverMatch, resolve

from core import sql
from core.api.replies import problem_reply
from core.drafts import require_a_thread
from core.problems import Problem, unavailable

PREFIX = "/api/v1"
# Monitors ask for these from behind the proxy: over plain HTTP, and by any host name.
FOR_MONITORS = ("/readyz", "/metrics")

Handler = Callable[[HttpRequest], HttpResponse]
logger = logging.getLogger(__name__)


def is_api(path: str) -> bool:
    return path == PREFIX or path.startswith(PREFIX + "/")


@lru_cache(maxsize=1024)
def route_of(path: str) -> ResolverMatch:
    """A request is routed once to find its lane and again to find its view, and a game's paths recur."""
    return resolve(path)


def gateway(pages: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        path = request.path_info.rstrip("/")
        if not is_api(path) and path not in FOR_MONITORS:
            return pages(request)
        try:
            if path not in FOR_MONITORS:
                request.get_host()
            request.resolver_match = match = route_of(path)
            response: HttpResponse = match.func(request, **match.kwargs)
        except Exception as error:
            response = problem_reply(as_problem(error))
        # What a reply shows depends on who asks, and on when.
        response["Cache-Control"] = "no-store"
        response["X-Content-Type-Options"] = "nosniff"
        return response

    return handle


def as_problem(error: Exception) -> Problem:
    require_a_thread()  # Only a request that succeeds is answered from a draft.
    match error:
        case Problem():
            return error
        case Resolver404():
            return Problem("not_found", "There is no such route. /api/docs lists them all.")
        case SuspiciousOperation() | BadRequest():
            return Problem("bad_request")
        case _ if sql.is_database_failure(error) or sql.is_lock_timeout(error):
            logger.warning("Postgres failed a request: %s", error)
            return unavailable()
    logger.error("A request failed", exc_info=error)
    return Problem("internal_error")
