"""`/readyz`. The router answers `/healthz` itself."""

from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse

from accounts import redis_link
from accounts.api.replies import problem_reply, reply
from accounts.problems import unavailable
from games.models import Heartbeat

SWEEP_IS_STOPPED_AFTER = timedelta(seconds=5)


def readyz(request: HttpRequest) -> HttpResponse:
    """Only Postgres decides the status: players can still move without the rest."""
    try:
        sweep = Heartbeat.objects.filter(swept_at__gt=Now() - SWEEP_IS_STOPPED_AFTER).exists()
    except (OperationalError, InterfaceError):
        return problem_reply(unavailable())
    redis = bool(redis_link.attempt(lambda: redis_link.client().ping()))
    return reply({"postgres": True, "redis": redis, "sweep": sweep})
