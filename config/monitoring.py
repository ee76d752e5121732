"""`/readyz` and `/metrics`. All comes from Postgres or Redis, so any web process speaks for the service."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.conf import settings
from django.db.models import Count, Sum
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from accounts.models import Delivery, Mail
from config.observe import BUCKETS
from core import counters, redis_client
from core.api.replies import reply
from core.background import Queue
from core.problems import Problem
from core.sql import database_time
from games.engine.state import LIVE
from games.matchmaking import queries as tickets
from games.models import Game, Heartbeat, WebProcess
from games.play.presence import LEASE
from games.staff.queries import overdue

SWEEP_IS_STOPPED_AFTER = timedelta(seconds=5)


def readyz(request: HttpRequest) -> HttpResponse:
    """The router answers 503 in its place while moves are failing. Players can move without the rest."""
    sweep = Heartbeat.objects.filter(swept_at__gt=Now() - SWEEP_IS_STOPPED_AFTER).exists()
    redis = bool(redis_client.attempt(lambda: redis_client.client().ping()))
    return reply({"postgres": True, "redis": redis, "sweep": sweep})


def metrics(request: HttpRequest) -> HttpResponse:
    expected = settings.METRICS_TOKEN and f"Bearer {settings.METRICS_TOKEN}"
    if not (expected and constant_time_compare(request.headers.get("Authorization", ""), expected)):
        raise Problem("not_authenticated", "Send SEABATTLE_METRICS_TOKEN as a bearer token.")
    return HttpResponse(generate_latest(_Service()), content_type=CONTENT_TYPE_LATEST)


class _Service(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _from_postgres()
        totals = counters.totals()
        yield _gauge(
            "redis_up", "Whether Redis answers. Without it the counters are left out.", totals is not None
        )
        if totals is not None:
            yield from _from_redis(totals)


def _from_postgres() -> Iterator[Metric]:
    now = database_time()
    live = Game.objects.filter(status__in=LIVE).values_list("status").annotate(Count("id"))
    by_status = {(status.value,): 0 for status in LIVE} | {(status,): games for status, games in live}
    yield _gauges("live_games", "Games that have not ended.", ["status"], by_status)
    late = overdue(Game.objects.all(), now).count()
    yield _gauge("overdue_games", "Games whose timer, or computer's shot, is over 5 s late.", late)
    for name, rows in (("deliveries", Delivery.objects), ("mails", Mail.objects)):
        waiting = rows.filter(due_at__isnull=False).count()
        yield _gauge(f"pending_{name}", f"The {name} that are yet to be sent, or tried again.", waiting)
    pools = tickets.attended(now).values_list("ruleset", "kind").annotate(Count("pk"))
    yield _gauges(
        "tickets", "Ranked tickets that can be paired.", ["ruleset", "kind"], {r[:2]: r[2] for r in pools}
    )

    processes = WebProcess.objects.filter(lapsed=False, renewed_at__gt=now - LEASE)
    web = processes.aggregate(processes=Count("id"), listeners=Sum("listeners", default=0))
    yield _gauge("web_processes", "Web processes that are running.", web["processes"])
    yield _gauge("listeners", "Open streams and held requests.", web["listeners"])
    if (heart := Heartbeat.objects.first()) and heart.swept_at:
        age = (now - heart.swept_at).total_seconds()
        yield _gauge("sweep_age_seconds", "Since a sweep last finished.", age)
        yield _gauge("sweep_lateness_seconds", "How late the last sweep's worst timer was.", heart.lateness)


def _from_redis(totals: dict[counters.Series, float]) -> Iterator[Metric]:
    for name, about, labels in (
        ("requests", "HTTP requests.", ["route", "method", "status"]),
        ("refusals", "Requests that the router refused itself.", ["code"]),
        ("tasks", "Celery tasks that have run.", ["task", "state"]),
    ):
        counter = CounterMetricFamily(f"seabattle_{name}", about, labels=labels)
        for series, total in totals.items():
            if series[0] == name:
                counter.add_metric(series[1:], total)
        yield counter

    times = HistogramMetricFamily(
        "seabattle_request_seconds", "Time in Django, without holding.", labels=["route"]
    )
    for name, route, *_ in totals:
        if name == "seconds":
            counts = accumulate(totals.get(("bucket", route, str(n)), 0) for n in range(len(BUCKETS) + 1))
            buckets = list(zip([*map(str, BUCKETS), "+Inf"], counts, strict=True))
            times.add_metric([route], buckets, totals[name, route])
    yield times

    queues = [queue.value for queue in Queue]
    backlog = redis_client.attempt(lambda: {(queue,): redis_client.client().llen(queue) for queue in queues})
    yield _gauges("queued_tasks", "Tasks that wait for a worker.", ["queue"], backlog or {})


def _gauge(name: str, about: str, value: float) -> Metric:
    return GaugeMetricFamily(f"seabattle_{name}", about, value)


def _gauges(name: str, about: str, labels: list[str], values: dict[Any, Any]) -> Metric:
    gauge = GaugeMetricFamily(f"seabattle_{name}", about, labels=labels)
    for series, value in values.items():
        gauge.add_metric(series, value)
    return gauge
