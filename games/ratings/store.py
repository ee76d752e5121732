"""The statements that rating a game runs. They are written by hand, since a sweep may have a thousand."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from core import sql
from games.models import Rating, RatingChange

RATED_GAMES_A_PAIR = 10
PAIR_WINDOW = timedelta(hours=24)

_RATING, _CHANGE = (
    [field.attname for field in model._meta.concrete_fields if not field.primary_key]
    for model in (Rating, RatingChange)
)
_INSERT = "INSERT INTO {0} ({1}) SELECT {1} FROM jsonb_populate_recordset(NULL::{0}, %s::text::jsonb)"
_READ = f"SELECT {', '.join(_RATING)} FROM games_rating WHERE account_id IN (%s, %s) AND ruleset = %s"
_SAVE = f"""
    {_INSERT.format("games_rating", ", ".join(_RATING))} ON CONFLICT (account_id, ruleset)
    DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in _RATING)}
"""
_RECORD = _INSERT.format("games_ratingchange", ", ".join(_CHANGE))
_RATED_SINCE = """
    SELECT count(*) AS games FROM games_ratingchange
    WHERE account_id = %s AND opponent_id = %s AND NOT reversal AND correction = 0 AND created_at > %s
"""


def read_ratings(players: Sequence[str], ruleset: str) -> list[Rating]:
    """The two players', in that order. A first rating is blank, and not yet saved."""
    held = {row.account_id: Rating(**row._asdict()) for row in sql.run(_READ, [*players, ruleset])}
    return [held.get(player) or Rating(account_id=player, ruleset=ruleset) for player in players]


def save_ratings(ratings: Sequence[Rating]) -> None:
    sql.run(_SAVE, [_as_json(ratings, _RATING)])


def save_changes(changes: Sequence[RatingChange]) -> None:
    sql.run(_RECORD, [_as_json(changes, _CHANGE)])


def pair_is_capped(one: str, other: str, now: datetime) -> bool:
    return bool(sql.run(_RATED_SINCE, [one, other, now - PAIR_WINDOW])[0].games >= RATED_GAMES_A_PAIR)


def _as_json(rows: Sequence[object], columns: list[str]) -> str:
    return sql.as_json([{column: getattr(row, column) for column in columns} for row in rows])
