"""The service as it stands: live games, queues, the sweep and whatever is overdue."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.fields.json import KT

from core.sql import database_time
from games.engine.events import stamp
from games.engine.state import LIVE
from games.matchmaking.queries import LAPSES_AFTER
from games.models import Analysis, Eviction, Game, Heartbeat, Ticket
from games.play.log import silent_since

OVERDUE_AFTER = timedelta(seconds=5)
SHOWN = 10


def overview() -> dict[str, Any]:
    now = database_time()
    heart = Heartbeat.objects.first() or Heartbeat()
    live = Game.objects.filter(status__in=LIVE)
    counts = dict(live.values_list("status").annotate(Count("id")))
    late = list(overdue(Game.objects.all(), now).order_by("created_at").values_list("id", "status"))
    queues = (
        Ticket.objects.filter(waiting_since__isnull=False, seen_at__gt=now - LAPSES_AFTER)
        .values("ruleset", "kind")
        .annotate(waiting=Count("account"), since=Min("waiting_since"))
        .order_by("ruleset", "kind")
    )
    return {
        "live": {status.value: counts.get(status, 0) for status in LIVE},
        "newest": live.order_by("-created_at", "-id")[:SHOWN],
        "queues": [{**queue, "longest": (now - queue["since"]).total_seconds()} for queue in queues],
        "analyses": Analysis.objects.filter(document__isnull=True).count(),
        "evictions": Eviction.objects.count(),
        "overdue": late[:SHOWN],
        "overdue_count": len(late),
        "swept_ago": (now - heart.swept_at).total_seconds() if heart.swept_at else None,
        "sweep_stopped": heart.swept_at is None or heart.swept_at < now - OVERDUE_AFTER,
        "lateness_ms": heart.lateness * 1000,
        "outage_at": heart.outage_at,
    }


def overdue(games: QuerySet[Game], now: datetime) -> QuerySet[Game]:
    """Games with a timer that should have been carried out, or a computer that should have fired.

    `due_at` alone would miss most: the sweep moves it on when a game fails or the computer is silent.
    Only the state's timers and turn are read, which every spectator sees.
    """
    long_ago = now - OVERDUE_AFTER
    timed = games.filter(status__in=LIVE).alias(
        deadline=KT("state__deadline"), closes_at=KT("state__closes_at")
    )
    return timed.filter(
        Q(due_at__lt=long_ago)
        | Q(deadline__lt=stamp(long_ago))
        | Q(closes_at__lt=stamp(long_ago))
        | Q(silent_since(long_ago), seat1=None, state__turn=1)
    )
