"""`/readyz`. The router answers `/healthz` itself, and this with a 503 while moves are failing."""

from datetime import timedelta

from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse

from core import redis_client
from core.api.replies import reply
from games.models import Heartbeat

SWEEP_IS_STOPPED_AFTER = timedelta(seconds=5)


def readyz(request: HttpRequest) -> HttpResponse:
    """Without Postgres this fails like any route, with a 503. Players can still move without the rest."""
    sweep = Heartbeat.objects.filter(swept_at__gt=Now() - SWEEP_IS_STOPPED_AFTER).exists()
    redis = bool(redis_client.attempt(lambda: redis_client.client().ping()))
    return reply({"postgres": True, "redis": redis, "sweep": sweep})
