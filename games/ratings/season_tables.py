"""Reading a season's table, and a player's places in those that have ended."""

from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.db.models import F, FloatField, IntegerField, QuerySet, Value
from django.db.models.functions import Cast, Extract, Greatest, Least, Sqrt

from accounts.models import Kind
from core.shapes import open_enum
from games.engine.rules import RankedName
from games.models import Season, SeasonResult
from games.ratings.glicko import MAX_DEVIATION, PROVISIONAL_ABOVE, SCALE, Strength
from games.ratings.queries import Standing

DEVIATIONS_OFF = 2
PLACES_WITH_A_TROPHY = 3
ACTIVE = {"account__suspended_at": None, "account__deleted_at": None}


class Trophy(TypedDict):
    season: Annotated[str, "Its id."]
    season_name: str
    ruleset: RankedName
    kind: Annotated[str, "Which table it was.", open_enum([Kind.HUMAN.value, Kind.BOT.value])]
    rank: Annotated[int, "1, 2 or 3."]


def best_first(season: Season, now: datetime) -> QuerySet[Any]:
    """Those with enough games, each with its `score`, and the `doubt` in that: its deviation by now."""
    seconds_away = min(now, season.ends_at).timestamp() - Cast(Extract("rated_at", "epoch"), FloatField())
    # `glicko.rested`, in SQL.
    growth = Greatest(seconds_away, 0.0) / 86400 * (Strength().volatility * SCALE) ** 2
    doubt = Least(Sqrt(growth + F("deviation") * F("deviation")), Value(MAX_DEVIATION))
    return (
        season.results.filter(wins__gte=season.min_games - F("losses"))
        .annotate(doubt=Cast(doubt, IntegerField()), score=F("rating") - DEVIATIONS_OFF * F("doubt"))
        .order_by("-score", "-wins", "rated_at", "account_id")
    )


def table(season: Season, ruleset: str, kind: str, now: datetime) -> QuerySet[Any]:
    """A kept table has its ranks, and so a gap where an account has since been suspended or deleted."""
    rows = best_first(season, now).filter(ruleset=ruleset, **ACTIVE).select_related("account")
    if season.closed:
        return rows.filter(kind=kind, rank__isnull=False).order_by("rank")
    return rows.filter(account__kind=kind)


def present_result(row: Any, place: int) -> Standing:
    """For a row of `table`."""
    return {
        "rank": row.rank or place,
        "username": str(row.account),
        "house": False,
        "score": row.score,
        "rating": row.rating,
        "deviation": row.doubt,
        "provisional": row.doubt > PROVISIONAL_ABOVE,
        "games": row.wins + row.losses,
        "wins": row.wins,
        "losses": row.losses,
    }


def trophies_of(account_id: str) -> list[Trophy]:
    won = SeasonResult.objects.filter(account=account_id, rank__lte=PLACES_WITH_A_TROPHY)
    rows: Any = won.order_by("-season__starts_at", "ruleset").values(
        "season", "ruleset", "kind", "rank", season_name=F("season__name")
    )
    return list(rows)
