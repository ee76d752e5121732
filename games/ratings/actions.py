"""Changing ratings. Both accounts must be locked, so each change starts from the current value."""

from datetime import timedelta
from typing import NamedTuple

import orjson

from accounts.models import Account
from core import sql
from games.engine.state import SEATS, JsonObject, Seat
from games.models import Rating
from games.play.loading import LoadedGame
from games.play.news import tell_each
from games.ratings.glicko import days_until_provisional, rate
from games.ratings.queries import strength

# Written by hand, because a sweep may have a thousand games to rate.
_LOCK = "SELECT 1 FROM accounts_account WHERE id IN (%s, %s) ORDER BY id FOR NO KEY UPDATE"
_FIELDS = ("rating", "deviation", "volatility", "wins", "losses", "rated_at", "settled_until")
_COLUMNS = ", ".join(_FIELDS)
_READ = f"SELECT account_id, {_COLUMNS} FROM games_rating WHERE account_id IN (%s, %s) AND ruleset = %s"
_SAVE = f"""
    INSERT INTO games_rating (account_id, ruleset, kind, listed, {_COLUMNS})
    SELECT account_id, ruleset, account.kind,
           suspended_at IS NULL AND deleted_at IS NULL AND wins + losses > 0, {_COLUMNS}
    FROM jsonb_populate_recordset(NULL::games_rating, %s::text::jsonb)
    JOIN accounts_account account ON account.id = account_id
    ON CONFLICT (account_id, ruleset) DO UPDATE
    SET listed = excluded.listed, {", ".join(f"{field} = excluded.{field}" for field in _FIELDS)}
"""
_RECORD = """
    INSERT INTO games_ratingchange
        (game_id, ruleset, reversal, created_at, account_id, opponent_id, before, after, deviation, number)
    SELECT %s, %s, %s, %s, account_id, opponent_id, before, after, deviation, number
    FROM jsonb_populate_recordset(NULL::games_ratingchange, %s::text::jsonb)
"""


class Change(NamedTuple):
    seat: Seat
    account_id: str
    before: int
    after: int
    deviation: int

    @property
    def plain(self) -> JsonObject:
        return {"seat": self.seat, "before": self.before, "after": self.after}


def lock_players(game: LoadedGame) -> None:
    """As `lock_accounts` would. A ranked game's `account_ids` are its two players, by seat."""
    sql.run(_LOCK, game.account_ids)


def rate_game(game: LoadedGame, winner: Seat) -> list[Change]:
    """The game is a rating period of its own, from both ratings as they stood."""
    rows, now = _ratings_of(game), game.now
    stood = [strength(row if row.rated_at else None, now) for row in rows]
    changes = []
    for seat in SEATS:
        row, won = rows[seat], seat == winner
        new = rate(stood[seat], [(stood[1 - seat], float(won))])
        row.rating, row.deviation, row.volatility = new.rating, new.deviation, new.volatility
        days = days_until_provisional(new)
        row.rated_at, row.settled_until = now, now + timedelta(days=days) if days else None
        row.wins += won
        row.losses += not won
        changes.append(_change(game, seat, row, stood[seat].rating))
    _save(rows)
    return changes


def take_back(game: LoadedGame, changes: list[JsonObject]) -> list[Change]:
    """Take a game's changes off the current ratings. Deviations and later games stand."""
    rows, reversals = _ratings_of(game), []
    for change in changes:
        seat = change["seat"]
        row, before = rows[seat], rows[seat].rating
        row.rating -= change["after"] - change["before"]
        row.wins -= seat == game.state.winner
        row.losses -= seat != game.state.winner
        reversals.append(_change(game, seat, row, before))
    _save(rows)
    return reversals


def record_changes(game: LoadedGame, changes: list[Change], *, reversal: bool) -> None:
    """Put the changes, which are by seat, in each player's log and history."""
    ruleset = game.state.setup.rules.name
    told = {
        player: {"ruleset": ruleset, "before": before, "after": after}
        for _, player, before, after, _ in changes
    }
    numbers = tell_each("rating_changed", game, told)
    history = [
        {**own._asdict(), "opponent_id": other.account_id, "number": numbers[own.account_id]}
        for own, other in (changes, changes[::-1])
    ]
    sql.run(_RECORD, [game.id, ruleset, reversal, game.now, orjson.dumps(history).decode()])


def relist(account: Account) -> None:
    """Put a locked account on the leaderboards or take it off, as it has been saved."""
    _save(list(account.ratings.all()))


def _ratings_of(game: LoadedGame) -> list[Rating]:
    """By seat. A first rating is blank, and not yet saved."""
    players, ruleset = game.account_ids, game.state.setup.rules.name
    found = sql.run(_READ, [*players, ruleset])
    held = {player: dict(zip(_FIELDS, values, strict=True)) for player, *values in found}
    return [Rating(account_id=player, ruleset=ruleset, **held.get(player, {})) for player in players]


def _change(game: LoadedGame, seat: Seat, row: Rating, before: float) -> Change:
    deviation = strength(row, game.now).deviation
    return Change(seat, row.account_id, round(before), round(row.rating), round(deviation))


def _save(rows: list[Rating]) -> None:
    plain = [{name: getattr(row, name) for name in ("account_id", "ruleset", *_FIELDS)} for row in rows]
    sql.run(_SAVE, [orjson.dumps(plain).decode()])
