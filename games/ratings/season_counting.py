"""Bringing the seasons' tables up to date with rating changes.

A player's results are always worked out afresh from their history. So it does not matter how late that is,
and an annulment or a correction is taken in just as a game is. A game's end does none of this work.
"""

from collections import Counter
from datetime import datetime

from django.db import transaction
from django.db.models import Case, Max, Min, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from accounts.models import Account
from core import sql
from games.models import RatingChange, Season, SeasonResult
from games.ratings.glicko import Strength
from games.ratings.season_tables import best_first
from games.ratings.seasons import add_quarters, lock_seasons

# The players of this many are counted in one step, with all their other changes.
CHANGES_AT_ONCE = 200

# The rating is the last before the season's end, with what staff have since done to the games before that.
_RESULTS = """
    SELECT played.account_id, played.ruleset, played.wins, played.losses,
           coalesce(last.after, %(first_rating)s) + coalesce(later.points, 0) AS rating,
           coalesce(last.deviation, %(first_deviation)s) AS deviation,
           coalesce(last.created_at, %(end)s) AS rated_at
    FROM (
        SELECT account_id, ruleset, count(*) FILTER (WHERE won) AS wins,
               count(*) FILTER (WHERE NOT won) AS losses
        FROM games_seat
        WHERE account_id = ANY(%(players)s) AND rated AND won IS NOT NULL
            AND ended_at >= %(start)s AND ended_at < %(end)s
        GROUP BY account_id, ruleset
    ) played
    LEFT JOIN LATERAL (
        SELECT after, deviation, created_at, number FROM games_ratingchange
        WHERE account_id = played.account_id AND ruleset = played.ruleset AND created_at < %(end)s
        ORDER BY number DESC LIMIT 1
    ) last ON true
    CROSS JOIN LATERAL (
        SELECT sum(change.after - change.before) AS points
        FROM games_ratingchange change JOIN games_game game ON game.id = change.game_id
        WHERE change.account_id = played.account_id AND change.ruleset = played.ruleset
            AND change.number > coalesce(last.number, 0) AND (change.reversal OR change.correction > 0)
            AND game.ended_at < %(end)s
    ) later
"""
_SET_RANKS = """
    UPDATE games_seasonresult result SET rank = new.rank
    FROM jsonb_populate_recordset(NULL::games_seasonresult, %s::text::jsonb) new WHERE result.id = new.id
"""


def catch_up(now: datetime) -> bool:
    """One bounded step, unless someone else is taking one. It says whether there may be more to do."""
    add_quarters(now)
    # A later change may belong to a quarter that has not been added yet.
    waiting = RatingChange.objects.filter(counted=False, created_at__lte=now)
    to_close = Season.objects.filter(closed=False, ends_at__lte=now)
    if not (waiting.exists() or to_close.exists()):
        return False
    with transaction.atomic():
        if not lock_seasons(wait=False):
            return False
        oldest = waiting.order_by("id").values_list("account", flat=True)[:CHANGES_AT_ONCE]
        if players := set(oldest):
            _count(waiting.filter(account__in=players))
        if len(oldest) == CHANGES_AT_ONCE:
            return True
        for season in to_close:
            _rank(season)
    return False


def _count(changes: QuerySet[RatingChange]) -> None:
    # An account's changes commit in the order of their numbers, so none below these can still appear.
    seen = list(changes.values("account").annotate(last=Max("number"), since=Min("game__ended_at")))
    latest = Case(*(When(account=each["account"], then=each["last"]) for each in seen))
    changes.filter(number__lte=latest).update(counted=True)
    for season in Season.objects.filter(ends_at__gt=min(each["since"] for each in seen)):
        _recount(season, [each["account"] for each in seen if each["since"] < season.ends_at])
        if season.closed:
            _rank(season)


def _recount(season: Season, players: list[str]) -> None:
    span = {"players": players, "start": season.starts_at, "end": season.ends_at}
    first = {"first_rating": round(Strength().rating), "first_deviation": round(Strength().deviation)}
    results = [SeasonResult(season=season, **row._asdict()) for row in sql.run(_RESULTS, span | first)]
    SeasonResult.objects.bulk_create(
        results,
        update_conflicts=True,
        unique_fields=["season", "ruleset", "account"],
        update_fields=["wins", "losses", "rating", "deviation", "rated_at"],
    )
    season.results.filter(account__in=players).exclude(id__in=[each.id for each in results]).delete()


def _rank(season: Season) -> None:
    """Close an ended season, or rank a closed one again."""
    active = Account.objects.filter(id=OuterRef("account"), suspended_at=None, deleted_at=None)
    season.results.filter(kind=None).update(kind=Coalesce(Subquery(active.values("kind")), Value("")))
    places, ranks = Counter[tuple[str, str]](), {}
    in_order = best_first(season, season.ends_at).exclude(kind="")
    for result_id, ruleset, kind in in_order.values_list("id", "ruleset", "kind"):
        places[ruleset, kind] += 1
        ranks[result_id] = places[ruleset, kind]
    stored = season.results.values_list("id", "rank")
    moved = [{"id": each, "rank": ranks.get(each)} for each, rank in stored if rank != ranks.get(each)]
    sql.run(_SET_RANKS, [sql.as_json(moved)])
    Season.objects.filter(id=season.id).update(closed=True)
