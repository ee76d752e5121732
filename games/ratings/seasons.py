"""The calendar of seasons: those that staff have set, and quarters once those run out."""

from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Annotated, TypedDict

from django.db import transaction
from django.utils.text import slugify

from core import sql
from core.problems import bad_field
from core.shapes import closed_enum
from games.models import RatingChange, Season
from games.models.seasons import MAX_SEASON_NAME

CURRENT = "current"
# What is left of a quarter after staff's last season joins the next quarter, if it is shorter than this.
SHORTEST_QUARTER = timedelta(days=30)


class SeasonJson(TypedDict):
    id: str
    name: str
    status: Annotated[str, closed_enum(["upcoming", "running", "ended"])]
    starts_at: datetime
    ends_at: Annotated[datetime, "A game that ends at this moment is too late."]
    min_games: Annotated[int, "The rated games in one ruleset that a player needs, to be in its table."]


def present_season(season: Season, now: datetime) -> SeasonJson:
    return {
        "id": season.id,
        "name": season.name,
        "status": "upcoming" if now < season.starts_at else "running" if now < season.ends_at else "ended",
        "starts_at": season.starts_at,
        "ends_at": season.ends_at,
        "min_games": season.min_games,
    }


def find_season(wanted: str, now: datetime) -> Season:
    """In a break between two seasons, the current one is the last that ran."""
    if wanted.lower() == CURRENT:
        season = Season.objects.filter(starts_at__lte=now).order_by("-starts_at").first()
    else:
        season = Season.objects.filter(id=wanted.lower()).first()
    if season is None:
        raise bad_field(
            "season", "unknown_season", "There is no season with that id. `GET /seasons` lists them."
        )
    return season


def lock_seasons(*, wait: bool = True) -> bool:
    """Until the transaction ends. Nothing that ends a game takes this lock."""
    if wait:
        sql.run("SELECT pg_advisory_xact_lock(hashtext('seasons'))")
    return wait or bool(sql.run("SELECT pg_try_advisory_xact_lock(hashtext('seasons')) AS held")[0].held)


def add_quarters(now: datetime) -> None:
    """If no season is running or to come, up to the present. The first has the site's first rated game."""
    if Season.objects.filter(ends_at__gt=now).exists():
        return
    with transaction.atomic():
        lock_seasons()
        if last := Season.objects.order_by("ends_at").last():
            start = last.ends_at
        else:
            first_game = RatingChange.objects.order_by("id").first()
            start = _start_of_quarter(min(first_game.created_at, now) if first_game else now)
        while start <= now:
            start = add_quarter(start).ends_at


def add_quarter(start: datetime) -> Season:
    quarter = _start_of_quarter(start + SHORTEST_QUARTER)
    name, end = f"{quarter.year} Q{quarter.month // 3 + 1}", _start_of_quarter(quarter + timedelta(days=93))
    return Season.objects.create(id=free_id(name), name=name, starts_at=start, ends_at=end)


def _start_of_quarter(moment: datetime) -> datetime:
    moment = moment.astimezone(UTC)
    return datetime(moment.year, moment.month - (moment.month - 1) % 3, 1, tzinfo=UTC)


def free_id(name: str) -> str:
    # With no underscore it cannot be mistaken for an action, in the admin's addresses.
    stem = slugify(name.replace("_", " "))[:MAX_SEASON_NAME] or "season"
    taken = {CURRENT, *Season.objects.filter(id__startswith=stem).values_list("id", flat=True)}
    return next(each for n in count(1) if (each := f"{stem}-{n}" if n > 1 else stem) not in taken)
